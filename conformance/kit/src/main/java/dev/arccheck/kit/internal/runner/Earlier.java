package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.triage.ListedFailure;
import dev.arccheck.spec.trace.Trace;
import java.util.List;

/**
 * What earlier runs left. Its traces are replayed before the search.
 *
 * @param known the baseline's failures, which do not fail the run
 * @param saved other traces
 */
public record Earlier(List<ListedFailure> known, List<Trace> saved) {
    public static final Earlier NONE = new Earlier(List.of(), List.of());

    public static Earlier knowing(List<ListedFailure> known) {
        return new Earlier(known, List.of());
    }
}
