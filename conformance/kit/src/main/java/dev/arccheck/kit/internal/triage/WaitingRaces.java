package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The failures of races that wait to be shrunk. One defect fails many races, and the time to shrink one grows with its
 * length, so the shortest go first. Of those that may contain an earlier finding only a few are shrunk at all.
 */
final class WaitingRaces {
    private static final int MOST_KEPT_OF_A_RULE = 12;

    /** Once so many of one rule have been shrunk to an earlier finding, the rest are taken for such. */
    private static final int MOST_FRUITLESS = 2;

    private final Predicate<Failure> mayBeFound;
    private final List<Failure> waiting = new ArrayList<>();
    private final Map<Rule, Integer> fruitless = new EnumMap<>(Rule.class);

    WaitingRaces(Predicate<Failure> mayBeFound) {
        this.mayBeFound = mayBeFound;
    }

    void add(Failure failure) {
        waiting.add(failure);
        waiting.sort(Comparator.comparing(one -> one.history().size()));
        int[] kept = {0};
        waiting.removeIf(
                one -> one.rule() == failure.rule() && ++kept[0] > MOST_KEPT_OF_A_RULE && mayBeFound.test(one));
    }

    /** Takes out the shortest that is still worth a look. */
    Optional<Failure> next() {
        while (!waiting.isEmpty()) {
            Failure next = waiting.remove(0);
            if (fruitless.getOrDefault(next.rule(), 0) < MOST_FRUITLESS || !mayBeFound.test(next)) {
                return Optional.of(next);
            }
        }
        return Optional.empty();
    }

    void broughtNothingNew(Failure failure) {
        fruitless.merge(failure.rule(), 1, Integer::sum);
    }
}
