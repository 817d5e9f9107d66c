package dev.arccheck.kit.internal.execute;

/** The trace cannot go on, because of something that the history already shows, such as a second dealloc. */
public final class RunAbandoned extends RuntimeException {
    RunAbandoned(String reason) {
        super(reason, null, false, false);
    }
}
