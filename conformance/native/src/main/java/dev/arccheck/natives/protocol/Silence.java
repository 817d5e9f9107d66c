package dev.arccheck.natives.protocol;

/** A runner died or stalled where it owed a line. The message goes on from the runner's name. */
final class Silence extends RuntimeException {
    private final boolean stalled;

    Silence(boolean stalled, String message) {
        super(message);
        this.stalled = stalled;
    }

    boolean stalled() {
        return stalled;
    }
}
