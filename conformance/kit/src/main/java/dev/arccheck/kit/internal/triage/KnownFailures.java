package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.judge.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A baseline's entries, what became of each, and so which failures they cover. Another thread may read it. */
final class KnownFailures {
    /** Which failures an entry covers. */
    enum Cover {
        /** Any that {@link SameCause#repeats} it. */
        ITS_CAUSE,
        /** Its trace did not fail, so another that does has another cause. Real threads may still make it fail. */
        ITS_TRACE,
        NOTHING
    }

    private record Standing(Fate fate, Cover cover) {}

    private final Map<ListedFailure, Standing> entries = new LinkedHashMap<>();

    KnownFailures(List<ListedFailure> baseline) {
        baseline.forEach(entry -> settle(entry, Fate.NOT_CHECKED, Cover.ITS_CAUSE));
    }

    synchronized boolean isEmpty() {
        return entries.isEmpty();
    }

    synchronized void settle(ListedFailure entry, Fate fate, Cover cover) {
        entries.put(entry, new Standing(fate, cover));
    }

    /** Notes a finding, which may be an entry's own trace under a schedule that its replay did not try. */
    synchronized void note(Failure finding) {
        entries.replaceAll((entry, standing) -> standing.cover() != Cover.NOTHING && entry.is(finding)
                ? new Standing(Fate.STILL_FAILS, Cover.ITS_CAUSE)
                : standing);
    }

    synchronized Map<ListedFailure, Fate> fates() {
        Map<ListedFailure, Fate> fates = new LinkedHashMap<>();
        entries.forEach((entry, standing) -> fates.put(entry, standing.fate()));
        return fates;
    }

    synchronized boolean covers(Failure shrunk) {
        return entries.entrySet().stream()
                .anyMatch(one -> covers(one.getKey(), one.getValue().cover(), shrunk));
    }

    private static boolean covers(ListedFailure entry, Cover cover, Failure shrunk) {
        return switch (cover) {
            case ITS_CAUSE -> SameCause.repeats(shrunk, entry.id(), entry.trace());
            case ITS_TRACE -> entry.is(shrunk);
            case NOTHING -> false;
        };
    }

    /** The id under which a failure with this one's signature is listed, whatever became of that entry. */
    synchronized Optional<String> idOf(Failure shrunk) {
        return entries.keySet().stream()
                .filter(entry -> SameCause.hasSignatureOf(shrunk, entry.id(), entry.trace()))
                .map(ListedFailure::id)
                .findFirst();
    }

    synchronized boolean hasId(String id) {
        return entries.keySet().stream().anyMatch(entry -> entry.id().equals(id));
    }
}
