package dev.arccheck.spec.runtime;

/** {@code objc_storeStrong}. */
public interface StrongVariables {
    /** Storage for one strong variable, holding nil. It is never freed. */
    long allocateVariable();

    void storeStrong(long variable, long value);

    /** A plain read, with no retain. */
    long loadStrong(long variable);
}
