package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Which failures a baseline covers. An id says only which operations break which rule, so a count that goes wrong at 2
 * has the id of one that goes wrong at 65,536. An entry therefore covers a failure only if that is about as hard to reach.
 */
public final class KnownFailures {
    /** Another seed may shrink the same defect to a somewhat smaller trace: by half, or by a few calls. */
    private static final int SLACK_CALLS = 8;

    private final List<ListedFailure> entries;

    public KnownFailures(List<ListedFailure> entries) {
        this.entries = new CopyOnWriteArrayList<>(entries);
    }

    public boolean covers(Failure failure) {
        String id = failure.id();
        return entries.stream()
                .anyMatch(entry -> entry.id().equals(id)
                        && 2 * calls(failure.trace().steps()) + SLACK_CALLS
                                >= calls(entry.trace().steps()));
    }

    /** The target now fails on less than this entry's trace, so the entry describes it no longer. */
    void withdraw(ListedFailure entry) {
        entries.remove(entry);
    }

    /** With repeats and each {@code xN} multiplied out, and a preset as the retains that it stands for. */
    public static double calls(List<Step> steps) {
        double calls = 0;
        for (Step step : steps) {
            if (step instanceof Step.Call call) {
                calls += call.op().signature().contains(Operand.COUNT) ? call.count() : call.times();
            }
            for (List<Step> block : step.blocks()) {
                calls += calls(block) * (step instanceof Step.Repeat repeat ? repeat.count() : 1);
            }
        }
        return calls;
    }
}
