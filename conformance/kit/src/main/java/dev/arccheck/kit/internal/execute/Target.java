package dev.arccheck.kit.internal.execute;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** An implementation under test. It is used from one thread. */
public interface Target extends AutoCloseable {
    Descriptor descriptor();

    /**
     * Runs a program on a fresh runtime: once if it is sequential, or once in each way that the target has of running
     * it, and under many schedules if it has threads. A crash or hang of the runtime ends a history and is no exception.
     *
     * @param acceptable is shown each history; the run stops at the first that it rejects, unless the target then finds
     *     that history to be its scheduler's doing. So it is the last history shown that counts
     * @throws Undecided if it rejected none, but the target could not try or see all that was planned
     * @throws ToolException if the means of running failed, which is never the runtime's fault
     */
    Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable);

    /** The same as {@link #run}, for a program that is known to fail. It takes longer, and says all that it can of where and why. */
    default Exploration locate(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        return run(program, effort, acceptable);
    }

    /** Whether a program that fails has only histories that are right when the runtime's blocks lie elsewhere. */
    default boolean passesAtOtherAddresses(Program program, Predicate<List<Event>> isRight) {
        return false;
    }

    /** Has the runs from now on record which of the runtime's code they reach, if that can be seen. */
    default Optional<CodeRecorder> recorder() {
        return Optional.empty();
    }

    /** The run in progress, if a watchdog has to look after it because it is on a thread that cannot be stopped. */
    default Optional<Progress> progress() {
        return Optional.empty();
    }

    /** Has the next program run in a new process, if the runtime is not in this one. */
    default void startAfresh() {}

    @Override
    default void close() {}
}
