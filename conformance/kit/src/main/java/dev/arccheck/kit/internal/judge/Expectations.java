package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a trace's own {@code =>} and {@code expect} lines. */
final class Expectations {
    private Expectations() {}

    static Optional<Violation> check(List<Event> history, Coverage coverage) {
        List<Deque<Step.Call>> open = Stream.<Deque<Step.Call>>generate(ArrayDeque::new)
                .limit(Limits.THREADS + 1)
                .toList();
        for (int position = 0; position < history.size(); position++) {
            Event event = history.get(position);
            if (event instanceof Event.Call call) {
                open.get(call.thread()).push(call.step());
            } else if (event instanceof Event.Return returned) {
                String expected = open.get(returned.thread()).pop().expected();
                if (expected != null) {
                    coverage.tested(Rule.TRACE_EXPECTATION);
                    if (!expected.equals(returned.result())) {
                        return Optional.of(
                                new Violation(Rule.TRACE_EXPECTATION, position, expected, returned.result()));
                    }
                }
            }
        }
        return Optional.empty();
    }
}
