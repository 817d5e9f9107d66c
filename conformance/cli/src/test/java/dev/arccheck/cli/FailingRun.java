package dev.arccheck.cli;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Writes the history of a target that goes wrong. The trace's calls are made in the order of its text. */
final class FailingRun {
    private final Trace trace;
    private final Iterator<Step.Call> calls;
    private final List<Event> events = new ArrayList<>();
    private int thread;

    FailingRun(String source) {
        trace = TraceParser.parse(source).numbered();
        calls = trace.allSteps().stream()
                .filter(Step.Call.class::isInstance)
                .map(Step.Call.class::cast)
                .iterator();
    }

    /** Makes one call for each result, with nothing between a call and its return. */
    FailingRun gives(String... results) {
        List.of(results).forEach(result -> call().returns(result));
        return this;
    }

    FailingRun call() {
        return then(new Event.Call(thread, calls.next()));
    }

    FailingRun returns(String result) {
        return then(new Event.Return(thread, result));
    }

    FailingRun beginsDealloc(String object) {
        return then(new Event.Enter(thread, Callback.DEALLOC, object));
    }

    FailingRun deallocs(String object) {
        return beginsDealloc(object).then(new Event.Leave(thread, Callback.DEALLOC, object));
    }

    FailingRun onThread(int next) {
        if (thread == 0) {
            events.add(new Event.Fork());
        }
        thread = next;
        return this;
    }

    FailingRun then(Event event) {
        events.add(event);
        return this;
    }

    /** The failure, at the last event. */
    Failure breaks(Rule rule, Breach breach) {
        return new Failure(
                trace, new Violation(rule, Math.max(0, events.size() - 1), breach), events, Exploration.of(1));
    }
}
