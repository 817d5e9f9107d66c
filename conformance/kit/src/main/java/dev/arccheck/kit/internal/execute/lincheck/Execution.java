package dev.arccheck.kit.internal.execute.lincheck;

import static java.util.Objects.requireNonNull;
import static org.jetbrains.lincheck.util.AnalysisSectionsKt.isLincheckInternalException;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a program, on a runtime of its own. Only the {@code parallel} block runs on Lincheck's threads, so
 * the loops of set-up and clean-up cost little and are never taken for a livelock.
 */
final class Execution implements Progress {
    private final List<Event> history = new ArrayList<>();
    private final Interpreter interpreter;
    private @Nullable ArcRuntime runtime;
    private @Nullable RuntimeException toolError;

    /** Once one thread has failed, the others run on, but what they do is not history. */
    private boolean over;

    Execution(Program program, RuntimeProvider provider, Consumer<Event> observer) {
        interpreter = new Interpreter(
                program,
                host -> {
                    ArcRuntime made = provider.create(AnalysisProxy.unanalysed(Host.class, host));
                    runtime = made;
                    return AnalysisProxy.analysed(made);
                },
                event -> {
                    if (!over) {
                        history.add(event);
                        observer.accept(event);
                    }
                });
    }

    ArcRuntime runtime() {
        return requireNonNull(runtime);
    }

    void before() {
        play(interpreter::before);
    }

    void thread(int number) {
        play(() -> interpreter.thread(number));
    }

    void after() {
        play(interpreter::after);
    }

    /** No thread can go on. The last to have made a call that is still open takes the blame. */
    void hung() {
        if (!over) {
            int thread = history.stream()
                    .mapToInt(Event::thread)
                    .filter(this::isInCall)
                    .reduce(0, (earlier, later) -> later);
            history.add(new Event.End(thread, Outcome.HUNG, "no thread can make progress"));
            over = true;
        }
    }

    private boolean isInCall(int thread) {
        return history.stream()
                        .filter(event -> event.thread() == thread)
                        .mapToInt(event -> event instanceof Event.Call ? 1 : event instanceof Event.Return ? -1 : 0)
                        .sum()
                > 0;
    }

    boolean isOver() {
        return over;
    }

    /** The threads of the block, in the order in which they began. */
    List<Integer> order() {
        return history.stream()
                .map(Event::thread)
                .filter(thread -> thread != 0)
                .distinct()
                .toList();
    }

    /** Whether each thread ran to its end before the next began. */
    boolean isSerial() {
        List<Integer> turns = new ArrayList<>();
        for (Event event : history) {
            if (event.thread() != 0 && (turns.isEmpty() || turns.get(turns.size() - 1) != event.thread())) {
                turns.add(event.thread());
            }
        }
        return turns.stream().distinct().count() == turns.size();
    }

    List<Event> history() {
        if (toolError != null) {
            throw toolError;
        }
        return history;
    }

    private void play(Runnable part) {
        try {
            if (!over) {
                part.run();
            }
        } catch (RuntimeException | Error thrown) {
            if (isLincheckInternalException(thrown)) {
                throw thrown;
            }
            end(thrown);
        }
    }

    private void end(Throwable thrown) {
        try {
            if (thrown instanceof Undecided undecided) {
                throw undecided;
            }
            if (cameFromLincheck(thrown)) {
                throw new ToolException("Lincheck cannot analyse this runtime", thrown);
            }
            interpreter.ended(thrown);
        } catch (ToolException | SetupException | Undecided e) {
            // Lincheck would take it for an operation's result.
            toolError = over ? toolError : e;
        }
        over = true;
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

    @Override
    public long progressCount() {
        return interpreter.progressCount();
    }

    @Override
    public List<Event> historySoFar() {
        return new ArrayList<>(history);
    }
}
