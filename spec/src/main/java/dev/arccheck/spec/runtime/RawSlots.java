package dev.arccheck.spec.runtime;

/** Plain reads and writes of a weak slot, behind the runtime's back. */
public interface RawSlots extends WeakReferences {
    long peekSlot(long slot);

    void overwriteSlot(long slot, long value);
}
