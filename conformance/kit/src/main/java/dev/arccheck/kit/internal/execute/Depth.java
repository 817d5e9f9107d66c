package dev.arccheck.kit.internal.execute;

/** The bound of a complete search. */
public enum Depth implements Effort {
    /** Every schedule with at most one forced switch. */
    QUICK,
    /** Also those with two forced switches. */
    TWO_SWITCHES,
    /** A run with time to spare. It tries every schedule that {@link #QUICK} does, and more. */
    DEEP,
    /** Every schedule that the target has. The caller must stop it. */
    ENDLESS
}
