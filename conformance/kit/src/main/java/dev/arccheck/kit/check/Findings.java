package dev.arccheck.kit.check;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.judge.Failure;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The distinct failures of a run, by cause. Another thread may read them at any time. */
final class Findings {
    private final Set<String> baseline;
    private final Map<String, Failure> byId = new LinkedHashMap<>();

    /** For each failure's id, the id of the simplest failure with the same cause. */
    private final Map<String, String> simplest = new HashMap<>();

    private final Map<String, Failure> undiagnosed = new LinkedHashMap<>();

    Findings(Set<String> baseline) {
        this.baseline = baseline;
    }

    boolean isListed(Failure failure) {
        return baseline.contains(failure.id());
    }

    /** Whether any cause is not in the baseline. */
    synchronized boolean anyNew() {
        return !baseline.containsAll(simplest.values());
    }

    /** Notes a failure that is about to be diagnosed. If the run stops first it counts, unless it might have been known. */
    synchronized void expect(Failure shrunk) {
        if (baseline.isEmpty()) {
            undiagnosed.put(shrunk.id(), shrunk);
        }
    }

    /** Adds a shrunk failure, after the part that its diagnosis names. Of two with one id, the shorter is kept. */
    synchronized void add(Failure shrunk, Optional<Diagnosis> diagnosis) {
        undiagnosed.remove(shrunk.id());
        byId.merge(
                shrunk.id(),
                shrunk,
                (old, other) -> other.trace().size() < old.trace().size() ? other : old);
        simplest.putIfAbsent(
                shrunk.id(),
                // A guess is good enough to group a report, but not to let a build pass.
                diagnosis
                        .filter(found -> found.samePlace() || !baseline.contains(causeOf(found.part())))
                        .map(found -> causeOf(found.part()))
                        .orElse(shrunk.id()));
    }

    private String causeOf(Failure failure) {
        return requireNonNull(simplest.get(failure.id()));
    }

    /** In the order found. */
    synchronized List<Cause> causes() {
        Collection<List<Failure>> groups = byId.values().stream()
                .collect(Collectors.groupingBy(this::causeOf, LinkedHashMap::new, Collectors.toList()))
                .values();
        return Stream.concat(groups.stream(), undiagnosed.values().stream().map(List::of))
                .map(group -> isListed(group.get(0)) ? Cause.ledBy(group.get(0), group) : Cause.of(group))
                .toList();
    }
}
