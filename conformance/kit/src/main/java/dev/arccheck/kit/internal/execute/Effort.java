package dev.arccheck.kit.internal.execute;

/** How many schedules a program with threads is worth. */
public enum Effort {
    /** Only the {@link Schedule} that the program comes with, followed as nearly as it can be. */
    SAVED,
    /** Schedules that are drawn at random, for a target that takes long threads. See {@link Sampling}. */
    SAMPLED,
    /** Every schedule with at most one forced switch. */
    QUICK,
    /** Also those with two forced switches. */
    TWO_SWITCHES,
    /** A run with time to spare. It tries every schedule that {@link #QUICK} does, and more. */
    DEEP,
    /** Every schedule that the target has. The caller must stop it. */
    ENDLESS;

    /** Whether it tries every schedule within some bound. */
    public boolean isComplete() {
        return this != SAVED && this != SAMPLED;
    }
}
