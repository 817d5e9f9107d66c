package dev.arccheck.kit.internal.execute.order;

/** The fences of {@code VarHandle}. */
public enum Fence {
    ACQUIRE,
    RELEASE,
    FULL,
    LOAD_LOAD,
    STORE_STORE
}
