package dev.arccheck.kit.internal.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SchedulesTest {
    private static final String RACE = """
        alloc a
        parallel {
          thread {
            retain a
            retain a x3
          }
          thread {
            retain a
            release a
          }
          schedule 1/1/call/1/2 2/1/call/1/1 1/3/Counts.add:7/1/2
        }
        """;

    /** Each thread makes all of its calls. Only their order within a thread matters here. */
    private static Failure failure() {
        Trace trace = TraceParser.parse(RACE);
        List<Event> history = new ArrayList<>();
        for (int thread = 1; thread <= 2; thread++) {
            for (Step step : trace.threads().get(thread - 1)) {
                for (int i = 0; i < ((Step.Call) step).times(); i++) {
                    Collections.addAll(
                            history, new Event.Call(thread, ((Step.Call) step).times(1)), new Event.Return(thread, ""));
                }
            }
        }
        Event.End end = new Event.End(2, Outcome.CRASHED, "");
        history.add(end);
        return new Failure(
                trace,
                new Violation(Rule.RUN_NO_CRASH, history.size() - 1, new Breach.BadEnd(end)),
                history,
                Exploration.of(1));
    }

    private static Optional<String> without(Integer... lines) {
        Failure failure = failure();
        Trace smaller = CanonicalForm.tidy(
                Edit.drop(failure.trace(), (i, step) -> List.of(lines).contains(step.line())));
        return Schedules.carrying(failure).apply(smaller).schedule();
    }

    @Test
    void aPauseStaysInItsCallWhenEarlierCallsGo() {
        assertThat(without(4)).contains("0/0/fork/1/2 2/1/call/1/1 1/2/Counts.add:7/1/2");
    }

    @Test
    void aTurnWithNothingLeftInItIsSkipped() {
        assertThat(without(8)).contains("0/0/fork/1/1 1/3/Counts.add:7/1/2");
    }

    @Test
    void aBulkStepKeepsTheCallThatIsPaused() {
        Failure failure = failure();
        Trace smaller =
                Edit.each(failure.trace(), (i, step) -> List.of(step.line() == 5 ? ((Step.Call) step).times(1) : step));

        assertThat(Schedules.carrying(failure).apply(smaller).schedule().orElseThrow())
                .endsWith(" 1/2/Counts.add:7/1/2");
    }

    @Test
    void anotherSchedulersWordsAreNotRead() {
        assertThat(Schedule.parse("switches 2")).isEmpty();
        assertThat(Schedule.parse("reuse 0/0/fork/1/2").map(Schedule::words)).contains("reuse 0/0/fork/1/2");
    }
}
