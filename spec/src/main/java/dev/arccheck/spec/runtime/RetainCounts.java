package dev.arccheck.spec.runtime;

/** Questions about an object's count. Each takes the locks that it needs. */
public interface RetainCounts {
    /** Unsigned: 2^64 - 1 for an immortal object, and its own bits for a tagged pointer. */
    long retainCount(long object);

    /** Retains the object unless it is deallocating. */
    boolean tryRetain(long object);

    boolean isDeallocating(long object);
}
