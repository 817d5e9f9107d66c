package dev.arccheck.kit.internal.execute.order;

/** The fences of {@code VarHandle} and of C. A full one is sequentially consistent. */
public enum Fence {
    ACQUIRE,
    RELEASE,
    ACQ_REL,
    FULL,
    LOAD_LOAD,
    STORE_STORE
}
