package dev.arccheck.spec.history;

/** How a run ended. */
public enum Outcome {
    COMPLETED,
    /** The runtime reported a fatal error. */
    ABORTED,
    /** An exception, a signal, or an exit in the middle of a call. */
    CRASHED,
    HUNG,
    USED_AFTER_FREE,
    BAD_UNLOCK
}
