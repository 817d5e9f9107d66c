package dev.arccheck.kit.internal.worker;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import java.util.stream.Stream;

/** What a worker's caller is told when the worker gives no result. None of it is the target's fault. */
final class Trouble {
    private Trouble() {}

    static ToolException stopped() {
        return new ToolException("the run was stopped");
    }

    static ToolException outOfMemory() {
        return new ToolException("a worker ran out of memory; give it more, as in JAVA_TOOL_OPTIONS=-Xmx4g");
    }

    /** It has only a message, since a cause may be of a class that the caller's JVM lacks. */
    static RuntimeException of(Throwable thrown) {
        if (thrown instanceof SetupException) {
            return new SetupException(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof ToolException) {
            return new ToolException(String.valueOf(thrown.getMessage()));
        } else if (thrown instanceof OutOfMemoryError) {
            return outOfMemory();
        }
        return new ToolException("arccheck failed: " + thrown
                + Stream.of(thrown.getStackTrace())
                        .filter(frame -> frame.getModuleName() == null)
                        .limit(5)
                        .map(frame -> "\n  at " + frame)
                        .collect(joining()));
    }
}
