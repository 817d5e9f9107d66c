package dev.arccheck.kit.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.judge.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The distinct failures of a run, by cause. Another thread may read them at any time. */
public final class Findings {
    private static final Comparator<Failure> SIMPLEST_FIRST = Comparator.comparing(
                    (Failure failure) -> failure.trace().isConcurrent())
            .thenComparing(failure -> failure.trace().size());

    private final KnownFailures known;
    private final boolean hasBaseline;
    private final Map<String, Failure> byId = new LinkedHashMap<>();

    /** For each failure's id, the id of the simplest failure with the same cause. */
    private final Map<String, String> simplest = new HashMap<>();

    private final Map<String, Failure> undiagnosed = new LinkedHashMap<>();
    private final Map<String, Failure> unrepeatable = new LinkedHashMap<>();

    Findings(List<ListedFailure> baseline) {
        known = new KnownFailures(baseline);
        hasBaseline = !baseline.isEmpty();
    }

    boolean isListed(Failure failure) {
        return known.covers(failure);
    }

    void withdraw(ListedFailure entry) {
        known.withdraw(entry);
    }

    /** Whether any cause is not in the baseline. */
    public synchronized boolean anyNew() {
        return !simplest.values().stream().allMatch(this::isListed);
    }

    /** Whether this would be the one to report of its id: the first, one that the baseline does not cover, or a smaller. */
    synchronized boolean wouldKeep(Failure shrunk) {
        Failure old = byId.getOrDefault(shrunk.id(), undiagnosed.get(shrunk.id()));
        return old == null
                || Comparator.<Failure, Boolean>comparing(this::isListed)
                                .thenComparing(failure -> failure.trace().size())
                                .thenComparing(failure ->
                                        KnownFailures.calls(failure.trace().steps()))
                                .compare(shrunk, old)
                        < 0;
    }

    synchronized boolean has(String id) {
        return byId.containsKey(id) || undiagnosed.containsKey(id);
    }

    /** Notes a failure that is about to be diagnosed. */
    synchronized void expect(Failure shrunk) {
        undiagnosed.put(shrunk.id(), shrunk);
    }

    /** Adds a shrunk failure in place of any with its id, after the part that its diagnosis names. */
    synchronized void add(Failure shrunk, Optional<Diagnosis> diagnosis) {
        undiagnosed.remove(shrunk.id());
        byId.put(shrunk.id(), shrunk);
        simplest.putIfAbsent(
                shrunk.id(),
                diagnosis
                        .flatMap(found -> Optional.ofNullable(
                                        simplest.get(found.part().id()))
                                // A guess is good enough to group a report, but not to let a build pass.
                                .filter(cause -> found.samePlace() || !isListed(cause)))
                        .orElse(shrunk.id()));
    }

    synchronized void addUnrepeatable(Failure failure) {
        unrepeatable.putIfAbsent(failure.id(), failure);
    }

    public synchronized List<Failure> unrepeatable() {
        return List.copyOf(unrepeatable.values());
    }

    private boolean isListed(String id) {
        return isListed(requireNonNull(byId.get(id)));
    }

    /** In the order found. If the run stopped during a diagnosis, that failure counts, unless it might have been known. */
    public synchronized List<Cause> causes() {
        List<List<Failure>> groups = new ArrayList<>();
        for (List<Failure> group : byId.values().stream()
                .collect(Collectors.groupingBy(
                        failure -> requireNonNull(simplest.get(failure.id())), LinkedHashMap::new, Collectors.toList()))
                .values()) {
            groups.stream()
                    .filter(earlier -> seemOneCause(earlier.get(0), group.get(0)))
                    .findFirst()
                    .ifPresentOrElse(
                            earlier -> earlier.addAll(
                                    SIMPLEST_FIRST.compare(group.get(0), earlier.get(0)) < 0 ? 0 : earlier.size(),
                                    group),
                            () -> groups.add(new ArrayList<>(group)));
        }
        return Stream.concat(
                        groups.stream(),
                        undiagnosed.values().stream()
                                .filter(failure -> !hasBaseline)
                                .map(List::of))
                .map(group -> isListed(group.get(0)) ? Cause.ledBy(group.get(0), group, true) : Cause.of(group))
                .toList();
    }

    /** For two failures of which neither is a part of the other. A guess never puts a new failure under a known one. */
    private boolean seemOneCause(Failure one, Failure other) {
        return isListed(one) == isListed(other)
                && (Whereabouts.agree(one, other)
                        || (Diagnosis.isLeftOver(one)
                                && Diagnosis.isLeftOver(other)
                                && !one.trace().isConcurrent()
                                && one.kinds().equals(other.kinds())));
    }
}
