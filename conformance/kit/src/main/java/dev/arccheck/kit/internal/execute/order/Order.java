package dev.arccheck.kit.internal.execute.order;

/** The memory order that an access declares. */
public enum Order {
    PLAIN,
    /** Atomic, and ordering nothing. Java calls it opaque. */
    RELAXED,
    ACQUIRE,
    RELEASE,
    VOLATILE;

    boolean acquires() {
        return this == ACQUIRE || this == VOLATILE;
    }

    boolean releases() {
        return this == RELEASE || this == VOLATILE;
    }
}
