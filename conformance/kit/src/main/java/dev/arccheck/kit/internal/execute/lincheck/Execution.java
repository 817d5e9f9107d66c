package dev.arccheck.kit.internal.execute.lincheck;

import static java.util.Objects.requireNonNull;
import static org.jetbrains.lincheck.util.AnalysisSectionsKt.isLincheckInternalException;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run under Lincheck. Only the {@code parallel} block runs on Lincheck's threads, so the loops of set-up and clean-up
 * cost little and are never taken for a livelock.
 */
final class Execution {
    final RaceRun run;
    private @Nullable ArcRuntime runtime;

    Execution(Program program, RuntimeProvider provider, Consumer<Event> observer) {
        run = new RaceRun(
                program,
                host -> {
                    ArcRuntime made = provider.create(AnalysisProxy.unanalysed(Host.class, host));
                    runtime = made;
                    return AnalysisProxy.analysed(made);
                },
                observer);
    }

    ArcRuntime runtime() {
        return requireNonNull(runtime);
    }

    void before() {
        run.play(Interpreter::before, Execution::triage);
    }

    void thread(int number) {
        run.play(interpreter -> interpreter.thread(number), Execution::triage);
    }

    void after() {
        run.play(Interpreter::after, Execution::triage);
    }

    /** The threads of the block, each time that it was another's turn. */
    private List<Integer> turns() {
        List<Integer> turns = new ArrayList<>();
        for (Event event : run.historySoFar()) {
            if (event.thread() != 0 && (turns.isEmpty() || turns.get(turns.size() - 1) != event.thread())) {
                turns.add(event.thread());
            }
        }
        return turns;
    }

    /** Whether each thread ran to its end before the next began. */
    boolean isSerial() {
        return turns().stream().distinct().count() == turns().size();
    }

    private static void triage(Throwable thrown) {
        if (isLincheckInternalException(thrown)) {
            throw (Error) thrown;
        } else if (thrown instanceof Undecided undecided) {
            throw undecided;
        } else if (cameFromLincheck(thrown)) {
            throw new ToolException("Lincheck cannot analyse this runtime", thrown);
        }
    }

    /** Instrumented code calls into Lincheck and never through it, so a frame of Lincheck's above ours is the source. */
    private static boolean cameFromLincheck(Throwable thrown) {
        return !(thrown instanceof StackOverflowError)
                && Stream.of(thrown.getStackTrace())
                        .map(StackTraceElement::getClassName)
                        .takeWhile(name -> !name.startsWith(Execution.class.getPackageName()))
                        .anyMatch(
                                name -> name.matches("(org\\.jetbrains|sun\\.nio\\.ch)\\.(kotlinx\\.)?lincheck\\..*"));
    }
}
