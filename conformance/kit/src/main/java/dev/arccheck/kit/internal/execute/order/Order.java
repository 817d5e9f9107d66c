package dev.arccheck.kit.internal.execute.order;

/** The memory order that an access declares. */
public enum Order {
    PLAIN,
    /** Atomic, and ordering nothing. Java calls it opaque. */
    RELAXED,
    ACQUIRE,
    RELEASE,
    ACQ_REL,
    SEQ_CST,
    /** It is sequentially consistent, and a write also reaches every later read (JLS 17.4.4). */
    VOLATILE;

    boolean acquires() {
        return this == ACQUIRE || this == ACQ_REL || isSequential();
    }

    boolean releases() {
        return this == RELEASE || this == ACQ_REL || isSequential();
    }

    boolean isSequential() {
        return this == SEQ_CST || this == VOLATILE;
    }
}
