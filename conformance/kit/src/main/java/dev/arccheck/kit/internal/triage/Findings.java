package dev.arccheck.kit.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.cause.SameCause.Likeness;
import dev.arccheck.kit.internal.cause.Signature;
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
    private final Map<Signature, Failure> diagnosed = new LinkedHashMap<>();

    /** For each failure, the simplest one with the same cause. */
    private final Map<Signature, Signature> simplest = new HashMap<>();

    private final Map<Signature, Failure> undiagnosed = new LinkedHashMap<>();
    private final Map<String, Failure> unrepeatable = new LinkedHashMap<>();

    Findings(KnownFailures known) {
        this.known = known;
    }

    /** Whether any cause is not in the baseline. */
    public synchronized boolean anyNew() {
        return !simplest.values().stream().allMatch(this::isListed);
    }

    /** Whether this would be the one to report of its signature: the first, one that the baseline does not cover, or a smaller. */
    synchronized boolean wouldKeep(Failure shrunk) {
        Comparator<Failure> order = Comparator.comparing(known::covers)
                .thenComparing(failure -> failure.trace().size())
                .thenComparing(failure -> SameCause.calls(failure.trace().steps()));
        return like(shrunk).map(old -> order.compare(shrunk, old) < 0).orElse(true);
    }

    /** The failure with this one's signature, if there is one yet. */
    synchronized Optional<Failure> like(Failure shrunk) {
        Signature signature = Signature.of(shrunk);
        return Optional.ofNullable(diagnosed.getOrDefault(signature, undiagnosed.get(signature)));
    }

    /** The failure with the id to report it under, which no finding or entry with another signature has. */
    synchronized Failure named(Failure shrunk) {
        String plain = shrunk.withModifiersInId(false).id();
        boolean isTaken = Stream.concat(diagnosed.values().stream(), undiagnosed.values().stream())
                        .anyMatch(other -> other.id().equals(plain))
                || known.idOf(shrunk).map(listed -> !listed.equals(plain)).orElseGet(() -> known.hasId(plain));
        return shrunk.withModifiersInId(like(shrunk).map(Failure::modifiersInId).orElse(isTaken));
    }

    /** Notes a failure that is about to be diagnosed. */
    synchronized void expect(Failure shrunk) {
        undiagnosed.put(Signature.of(shrunk), shrunk);
    }

    /** Adds a shrunk failure in place of any with its signature, after the part that its diagnosis names. */
    synchronized void add(Failure shrunk, Optional<Diagnosis> diagnosis) {
        Signature signature = Signature.of(shrunk);
        undiagnosed.remove(signature);
        diagnosed.put(signature, shrunk);
        known.note(shrunk);
        simplest.putIfAbsent(
                signature,
                diagnosis
                        .flatMap(found -> Optional.ofNullable(simplest.get(Signature.of(found.part())))
                                .filter(cause -> found.likeness() == Likeness.SAME || !isListed(cause)))
                        .orElse(signature));
    }

    synchronized void addUnrepeatable(Failure failure) {
        unrepeatable.putIfAbsent(failure.id(), failure);
    }

    public synchronized List<Failure> unrepeatable() {
        return List.copyOf(unrepeatable.values());
    }

    private boolean isListed(Signature signature) {
        return known.covers(requireNonNull(diagnosed.get(signature)));
    }

    /** In the order found. If the run stopped during a diagnosis, that failure counts, unless it might have been known. */
    public synchronized List<Cause> causes() {
        List<List<Failure>> groups = new ArrayList<>();
        for (List<Failure> group : diagnosed.values().stream()
                .collect(Collectors.groupingBy(
                        failure -> requireNonNull(simplest.get(Signature.of(failure))),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()) {
            groups.stream()
                    .filter(earlier -> mayMerge(earlier.get(0), group.get(0)))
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
                                .filter(failure -> known.isEmpty())
                                .map(List::of))
                .map(group -> known.covers(group.get(0)) ? Cause.ledBy(group.get(0), group, true) : Cause.of(group))
                .toList();
    }

    /** A guess never puts a new failure under a known one. */
    private boolean mayMerge(Failure one, Failure other) {
        return known.covers(one) == known.covers(other) && SameCause.ofUnrelated(one, other) != Likeness.DIFFERENT;
    }
}
