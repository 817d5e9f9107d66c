package dev.arccheck.spec.runtime;

/** Zeroing weak references. */
public interface WeakReferences {
    /** Storage for one weak variable. Its content is arbitrary until it is initialized. */
    long allocateSlot();

    /** The variable goes out of scope, after {@link #destroyWeak} or a store of nil. Its storage may be reused. */
    void freeSlot(long slot);

    long initWeak(long slot, long value);

    long storeWeak(long slot, long value);

    long loadWeakRetained(long slot);

    void copyWeak(long destination, long source);

    void moveWeak(long destination, long source);

    void destroyWeak(long slot);
}
