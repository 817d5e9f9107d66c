package dev.arccheck.natives.protocol;

/** A runner died or stalled where it owed a line. The message goes on from the runner's name. */
final class RunnerLost extends RuntimeException {
    enum Kind {
        DIED,
        STALLED,
        /** By a signal that a person, a supervisor or the kernel's out-of-memory killer sends, and no fault does. */
        KILLED
    }

    private final Kind kind;

    RunnerLost(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }
}
