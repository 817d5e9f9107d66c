package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.trace.Trace;

/** A failure that a baseline lists. */
public record ListedFailure(String id, Trace trace) {
    /** Whether that is this very trace, under any schedule, breaking the listed rule. */
    boolean is(Failure failure) {
        return failure.mayHaveId(id) && text(failure.trace()).equals(text(trace));
    }

    private static String text(Trace trace) {
        return trace.withSchedule(null).toString();
    }
}
