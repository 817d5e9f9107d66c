package dev.arccheck.kit.internal.execute;

/** A failure of arccheck or one of its tools: exit 3. It is never blamed on the target. */
public final class ToolException extends RuntimeException {
    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
