package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import java.util.List;
import java.util.stream.Stream;

/**
 * Failures that seem to have one cause.
 *
 * @param lead the one that shows it best
 * @param known whether the baseline covers it
 */
public record Cause(Failure lead, List<Failure> others, boolean known) {
    /**
     * The simplest failure leads. One that is a step longer does instead if it breaks a higher level's rule, since that points
     * at the call which went wrong and not at a later effect.
     *
     * @param failures the simplest first
     */
    static Cause of(List<Failure> failures) {
        Failure lead = failures.get(0);
        int mostSteps = lead.trace().size() + 1;
        for (Failure other : failures) {
            if (other.trace().size() <= mostSteps
                    && !lead.rule().level().includes(other.rule().level())) {
                lead = other;
            }
        }
        return ledBy(lead, failures, false);
    }

    static Cause ledBy(Failure lead, List<Failure> failures, boolean known) {
        return new Cause(
                lead, failures.stream().filter(other -> !other.equals(lead)).toList(), known);
    }

    public List<Failure> failures() {
        return Stream.concat(Stream.of(lead), others.stream()).toList();
    }
}
