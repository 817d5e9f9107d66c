package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.Fault;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whose fault an exception is. Only the runtime's own becomes part of a history. */
final class Blame {
    private static final int MOST_CAUSES = 20;

    private Blame() {}

    static Event.End end(int thread, Throwable thrown) {
        if (thrown instanceof Fault fault) {
            return new Event.End(thread, outcome(fault), String.valueOf(fault.getMessage()));
        }
        // A runtime may wrap what it catches.
        List<Throwable> chain = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
        for (Throwable cause : chain) {
            if (cause instanceof VirtualMachineError && !(cause instanceof StackOverflowError)) {
                throw new ToolException("the JVM could not go on", cause);
            }
        }
        for (Throwable cause : chain) {
            if (cause instanceof LinkageError || cause instanceof ClassNotFoundException) {
                throw new SetupException("the target needs a class or library that cannot be loaded: " + cause
                        + "; is its class path complete?");
            }
        }
        if (thrown instanceof StackOverflowError) {
            // Where the stack ran out differs from run to run.
            return new Event.End(thread, Outcome.CRASHED, thrown.toString());
        }
        Optional<StackTraceElement> origin = Frames.firstOutsideJava(thrown.getStackTrace());
        if (origin.filter(frame -> frame.getClassName().startsWith(Blame.class.getPackageName() + "."))
                .isPresent()) {
            throw new ToolException("the interpreter failed", thrown);
        }
        return new Event.End(
                thread,
                Outcome.CRASHED,
                thrown + origin.map(frame -> " at " + frame).orElse(""));
    }

    private static Outcome outcome(Fault fault) {
        return switch (fault.kind()) {
            case ABORT -> Outcome.ABORTED;
            case USE_AFTER_FREE -> Outcome.USED_AFTER_FREE;
            case BAD_UNLOCK -> Outcome.BAD_UNLOCK;
            case DEADLOCK -> Outcome.HUNG;
        };
    }
}
