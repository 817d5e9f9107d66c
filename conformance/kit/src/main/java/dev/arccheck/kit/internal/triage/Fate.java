package dev.arccheck.kit.internal.triage;

/** What became of the trace of a baseline's entry. No other trace has a say in it. */
public enum Fate {
    STILL_FAILS,
    NO_LONGER_FAILS,
    /** It fails with something taken away too, which is a failure of its own. */
    FAILS_SOONER,
    /** It now breaks another rule, which is a failure of its own. */
    FAILS_DIFFERENTLY,
    /** The run stopped before it, or it could not be run to the end. */
    NOT_CHECKED
}
