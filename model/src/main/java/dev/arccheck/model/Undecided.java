package dev.arccheck.model;

/** The model cannot tell what must happen from here on. That is neither a pass nor a failure. */
public final class Undecided extends RuntimeException {
    public Undecided(String reason) {
        super(reason, null, false, false);
    }
}
