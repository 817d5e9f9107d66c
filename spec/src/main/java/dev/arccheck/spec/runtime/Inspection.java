package dev.arccheck.spec.runtime;

import dev.arccheck.spec.Level;

/** The state that {@link Level#LAYOUT} compares. It is asked with no lock held, and changes nothing. */
public interface Inspection extends RawSlots {
    /** What the runtime has for this address, which is not tagged. The object there may have been freed. */
    ObjectState inspectObject(long address);

    /** Whether the weak entry of {@code referent} lists the slot. */
    boolean isRegistered(long slot, long referent);

    PoolState inspectPools(ThreadContext thread);
}
