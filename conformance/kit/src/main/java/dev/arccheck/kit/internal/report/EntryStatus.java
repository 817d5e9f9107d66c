package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run showed of one entry of its baseline. */
public record EntryStatus(Baseline.Entry entry, Status fate) {
    /** An entry is called mended only if its own trace was run, and passed. */
    public enum Status {
        STILL_FAILS,
        NO_LONGER_FAILS,
        /** A smaller trace now fails under the same id, which is a failure of its own. */
        FAILS_SOONER,
        /** Its trace now fails under another id, which is a failure of its own. */
        FAILS_DIFFERENTLY,
        /** The run stopped before its trace, or it could not be run to the end. */
        NOT_CHECKED
    }

    /** The fate of each entry, given the verdicts on the traces that were replayed. */
    public static List<EntryStatus> in(Baseline baseline, Result result, Map<Trace, Verdict> replayed) {
        return baseline.entries().stream()
                .map(entry -> new EntryStatus(entry, fate(entry, result, replayed.get(entry.trace()))))
                .toList();
    }

    private static Status fate(Baseline.Entry entry, Result result, @Nullable Verdict verdict) {
        for (Failure failure : result.failures()) {
            if (failure.id().equals(entry.id())) {
                return result.isKnown(failure) ? Status.STILL_FAILS : Status.FAILS_SOONER;
            }
        }
        return verdict instanceof Verdict.Passed
                ? Status.NO_LONGER_FAILS
                : verdict instanceof Failure ? Status.FAILS_DIFFERENTLY : Status.NOT_CHECKED;
    }

    @Override
    public String toString() {
        return entry.id() + " " + Text.word(fate).replace('-', ' ')
                + (entry.reason().isEmpty() ? "" : " (" + Text.line(entry.reason()) + ")")
                + (fate == Status.NO_LONGER_FAILS ? "; remove it from the baseline" : "");
    }
}
