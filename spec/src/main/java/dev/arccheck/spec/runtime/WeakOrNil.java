package dev.arccheck.spec.runtime;

/** The weak stores that never abort: a deallocating or refusing value is stored as nil. */
public interface WeakOrNil extends WeakReferences {
    long initWeakOrNil(long slot, long value);

    long storeWeakOrNil(long slot, long value);
}
