package dev.arccheck.spec.trace;

/** A trace that cannot be read, or whose behaviour is not defined. */
public final class InvalidTraceException extends RuntimeException {
    private final int line;

    public InvalidTraceException(int line, String reason) {
        // Generators and the shrinker meet thousands of these, and users are shown the line, so no stack is kept.
        super(reason, null, false, false);
        this.line = line;
    }

    public int line() {
        return line;
    }

    /** The complaint as a compiler would print it. */
    public String in(String file) {
        return file + (line > 0 ? ":" + line : "") + ": " + getMessage();
    }
}
