package dev.arccheck.kit.internal.execute;

import static java.util.stream.Collectors.toSet;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a program with threads, on a runtime of its own, whatever schedules it. */
public final class RaceRun implements Progress {
    private final List<Event> history = new ArrayList<>();
    private final Interpreter interpreter;
    private @Nullable RuntimeException trouble;

    /** Once one thread has failed, the others may run on, but what they do is not history. */
    private boolean over;

    /** {@code beforeEvent} is called on the thread of each event, before it is logged. */
    public RaceRun(Program program, Function<Host, ArcRuntime> factory, Consumer<Event> beforeEvent) {
        interpreter = new Interpreter(program, factory, event -> {
            // No rule about a race depends on addresses.
            if (!over && !(event instanceof Event.Placed)) {
                beforeEvent.accept(event);
                history.add(event);
            }
        });
    }

    /** Plays a part of the program. What it throws goes to {@code triage}, which throws in turn if that is not the runtime's. */
    public void play(Consumer<Interpreter> part, Consumer<Throwable> triage) {
        try {
            if (!over) {
                part.accept(interpreter);
            }
        } catch (RuntimeException | Error thrown) {
            try {
                triage.accept(thrown);
                interpreter.ended(thrown);
            } catch (ToolException | SetupException | Undecided e) {
                // It is kept for the thread that asked for the run.
                trouble = over ? trouble : e;
            }
            over = true;
        }
    }

    /** No thread can go on. The last to have made a call that is still open takes the blame. */
    public void hung() {
        if (!over) {
            History sofar = History.of(history);
            Set<Integer> inCall = sofar.invocations().stream()
                    .filter(call -> call.response().isEmpty())
                    .map(History.Invocation::thread)
                    .collect(toSet());
            int thread =
                    sofar.stream().map(Event::thread).filter(inCall::contains).reduce(0, (earlier, later) -> later);
            history.add(new Event.End(thread, Outcome.HUNG, "no thread can make progress"));
            over = true;
        }
    }

    public static boolean hangs(List<Event> history) {
        return history.get(history.size() - 1) instanceof Event.End end && end.outcome() == Outcome.HUNG;
    }

    public Optional<CallStack> failedAt() {
        return interpreter.failedAt();
    }

    public boolean isOver() {
        return over;
    }

    /** It throws if anything but the runtime ended the run. */
    public List<Event> history() {
        if (trouble != null) {
            throw trouble;
        }
        return history;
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
