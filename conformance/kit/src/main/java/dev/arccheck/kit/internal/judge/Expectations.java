package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.rule.Rule;
import java.util.Optional;

/** Checks a trace's own {@code =>} and {@code expect} lines. */
final class Expectations {
    private Expectations() {}

    static Optional<Violation> check(History history, Coverage coverage) {
        for (int position = 0; position < history.size(); position++) {
            if (history.get(position) instanceof Event.Return returned) {
                String expected =
                        history.invocationAt(position).orElseThrow().step().expected();
                if (expected != null) {
                    coverage.tested(Rule.TRACE_EXPECTATION);
                    if (!expected.equals(returned.result())) {
                        return Optional.of(new Violation(
                                Rule.TRACE_EXPECTATION, position, new Breach.WrongResult(expected, returned.result())));
                    }
                }
            }
        }
        return Optional.empty();
    }
}
