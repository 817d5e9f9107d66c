package dev.arccheck.spec.runtime;

/** The core that every runtime has. Any method may be called from several threads, and from inside a callback. */
public interface ArcRuntime {
    long NIL = 0;

    /** A new object with one reference. Its final release calls {@link Host#dealloc}, then tears it down and frees it. */
    long allocate();

    long retain(long object);

    void release(long object);

    /** Whether a capability whose interface this class implements is to be used, for a class that only sometimes has it. */
    default boolean offers(Capability capability) {
        return true;
    }
}
