package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which schedules to run with a stale read or a spurious failure. A race has thousands, and most are like one
 * that has been tried, in this race or an earlier one. So the kind that has had the fewest tries goes next.
 */
public final class StaleSearch {
    private static final int MOST_AT_ONCE = 2;

    /** A kind with two relaxations waits until those with one have had so many tries. */
    private static final int HEAD_START = 8;

    private final Map<String, Integer> tries = new HashMap<>();

    /** How much one race gets: so many sampled schedules, and then at most so many that relax those. */
    public record Budget(int samples, int seed, int relaxed) {
        /** For a race that is searched by itself. */
        public static final Budget ALONE = new Budget(200, 1, 1_500);
    }

    record Outcome(Verdict verdict, List<Alternative> alternatives) {}

    /** Runs a race under one schedule, or under samples if that is null. */
    interface Runs {
        Outcome run(@Nullable String schedule, Sampling sampling);
    }

    /** The first failure, or else the verdict on the samples. */
    Verdict search(Budget budget, Runs runs) {
        Outcome sampled = runs.run(null, new Sampling(budget.samples(), budget.seed(), List.of(), true));
        Map<String, Set<Schedule>> waiting = new LinkedHashMap<>();
        Outcome last = sampled;
        SplittableRandom random = new SplittableRandom(budget.seed());
        add(sampled, "", waiting);
        for (int left = budget.relaxed();
                left > 0 && !waiting.isEmpty() && !(last.verdict() instanceof Failure);
                left--) {
            Map.Entry<String, Set<Schedule>> next = Collections.min(
                    waiting.entrySet(), Comparator.comparing(kind -> tries.getOrDefault(kind.getKey(), 0)));
            String kind = next.getKey();
            Schedule schedule = next.getValue().stream()
                    .skip(random.nextInt(next.getValue().size()))
                    .findFirst()
                    .orElseThrow();
            next.getValue().remove(schedule);
            waiting.remove(kind, Set.of());
            tries.merge(kind, 1, Integer::sum);
            last = runs.run(schedule.words(), new Sampling(0, 0, List.of(), true));
            if (schedule.relaxations().size() < MOST_AT_ONCE) {
                add(last, "then ", waiting);
            }
        }
        return last.verdict() instanceof Failure ? last.verdict() : sampled.verdict();
    }

    private void add(Outcome outcome, String prefix, Map<String, Set<Schedule>> waiting) {
        for (Alternative one : outcome.alternatives()) {
            tries.putIfAbsent(prefix + one.kind(), prefix.isEmpty() ? 0 : HEAD_START);
            waiting.computeIfAbsent(prefix + one.kind(), unused -> new LinkedHashSet<>())
                    .add(one.schedule());
        }
    }
}
