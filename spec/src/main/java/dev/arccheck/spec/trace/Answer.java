package dev.arccheck.spec.trace;

/** The kinds of result that an operation can have. */
public enum Answer {
    NONE,
    /** The value that it was given. */
    ARGUMENT,
    /** An object or nil. */
    VALUE,
    NUMBER,
    TRUTH,
    /** {@link Words#PLACEHOLDER} or {@link Words#TOKEN}. */
    TOKEN,
    /** {@link Words#LIVE} or {@link Words#DEAD}. */
    LIFE;

    /** Whether the result tells which state the call found, so that its effect cannot be followed until it returns. */
    public boolean showsState() {
        return this != NONE && this != ARGUMENT && this != TOKEN;
    }
}
