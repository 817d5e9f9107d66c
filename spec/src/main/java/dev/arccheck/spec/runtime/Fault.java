package dev.arccheck.spec.runtime;

/** Ends a run. The runtime need not be usable afterwards. */
public final class Fault extends RuntimeException {
    /** Why the run ended. */
    public enum Kind {
        /** {@code _objc_fatal}: the runtime chose to abort. */
        ABORT,
        /** The runtime's own checks saw it touch freed memory. */
        USE_AFTER_FREE,
        /** A thread released a lock that it does not hold. */
        BAD_UNLOCK,
        /** A thread waits for a lock that it holds itself. */
        DEADLOCK
    }

    private final Kind kind;

    public Fault(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static Fault abort(String message) {
        return new Fault(Kind.ABORT, message);
    }

    public Kind kind() {
        return kind;
    }
}
