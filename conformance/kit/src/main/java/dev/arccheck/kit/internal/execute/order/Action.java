package dev.arccheck.kit.internal.execute.order;

/** What an access does to its location. */
public enum Action {
    READ,
    WRITE,
    /** An atomic read-modify-write. */
    UPDATE
}
