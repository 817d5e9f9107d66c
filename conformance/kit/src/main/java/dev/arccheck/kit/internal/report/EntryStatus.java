package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.triage.Fate;
import java.util.List;

/** What a run showed of one entry of its baseline. */
public record EntryStatus(Baseline.Entry entry, Fate fate) {
    public static List<EntryStatus> in(Baseline baseline, Result result) {
        return baseline.entries().stream()
                .map(entry -> new EntryStatus(entry, result.fates().getOrDefault(entry.listed(), Fate.NOT_CHECKED)))
                .toList();
    }

    @Override
    public String toString() {
        return entry.id() + " " + Text.word(fate).replace('-', ' ')
                + (entry.reason().isEmpty() ? "" : " (" + Text.line(entry.reason()) + ")")
                + (fate == Fate.NO_LONGER_FAILS ? "; remove it from the baseline" : "");
    }
}
