package dev.arccheck.kit.internal.execute;

import org.jspecify.annotations.Nullable;

/** A failure of arccheck or one of its tools: exit 3. It is never blamed on the target. */
public final class ToolException extends RuntimeException {
    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }

    public static ToolException stopped() {
        return new ToolException("the run was stopped");
    }

    public static ToolException outOfMemory(@Nullable String which) {
        return new ToolException("a JVM ran out of memory" + (which == null ? "" : " (" + which + ")")
                + ", which is not the target's fault; give it more, as in JAVA_TOOL_OPTIONS=-Xmx4g");
    }

    /**
     * Whatever was thrown, as a {@link SetupException} or one of these, in a line for the user. It keeps no cause, which
     * may be of a class that another JVM lacks.
     */
    public static RuntimeException describing(Throwable thrown) {
        if (thrown instanceof SetupException) {
            return new SetupException(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof ToolException) {
            return new ToolException(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof OutOfMemoryError) {
            return outOfMemory(thrown.getMessage());
        }
        return new ToolException("internal error, which is not the target's fault: " + thrown
                + Frames.firstOutsideJava(thrown.getStackTrace())
                        .map(frame -> " in " + frame)
                        .orElse(""));
    }
}
