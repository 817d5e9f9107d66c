package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import java.io.Serializable;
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
 * Chooses which schedules to run with a stale read or a spurious failure. A race has thousands, and most are like one that has been
 * tried, in this race or an earlier one. So the kind that has had the fewest tries goes next, and a race that shows a
 * rare kind gets more of everything.
 */
public final class StaleSearch {
    private static final int MOST_AT_ONCE = 2;

    /** A kind with two relaxations waits until those with one have had so many tries. */
    private static final int HEAD_START = 3;

    /** A kind is rare until so many races have shown it. */
    private static final int RARE = 3;

    private final Map<String, Integer> tries = new HashMap<>();
    private final Map<String, Integer> races = new HashMap<>();

    /** So many sampled schedules, and then at most so many that relax those. */
    public record Runs(int samples, int relaxed) implements Serializable {
        public static final Runs NONE = new Runs(0, 0);
    }

    /** What every race gets, and what it gets besides if it shows a rare kind. */
    public record Budget(int seed, Runs always, Runs ifRare) implements Serializable {
        /** For a race that is searched by itself. */
        public static final Budget ALONE = new Budget(1, new Runs(200, 1_500), Runs.NONE);
    }

    record Outcome(Verdict verdict, boolean hasRun, List<Alternative> alternatives) {}

    /** Runs a race under one schedule, or under samples if that is null. */
    interface Race {
        Outcome run(@Nullable String schedule, Sampling sampling);
    }

    /** The first failure, or else the outcome of the first samples. */
    Outcome search(Budget budget, Race race) {
        SplittableRandom random = new SplittableRandom(budget.seed());
        Map<String, Set<Schedule>> waiting = new LinkedHashMap<>();
        Outcome first = race.run(null, new Sampling(budget.always().samples(), budget.seed(), List.of(), true));
        add(first, "", waiting);
        Outcome last = first;
        int left = budget.always().relaxed();
        if (countRare(waiting.keySet()) > 0 && !(last.verdict() instanceof Failure)) {
            left += budget.ifRare().relaxed();
            int seed = random.nextInt(Integer.MAX_VALUE);
            if (budget.ifRare().samples() > 0) {
                last = race.run(null, new Sampling(budget.ifRare().samples(), seed, List.of(), true));
                add(last, "", waiting);
            }
        }
        for (; left > 0 && !waiting.isEmpty() && !(last.verdict() instanceof Failure); left--) {
            Schedule schedule = takeNext(waiting, random);
            last = race.run(schedule.words(), new Sampling(0, 0, List.of(), true));
            if (schedule.relaxations().size() < MOST_AT_ONCE) {
                add(last, "then ", waiting);
            }
        }
        return last.verdict() instanceof Failure ? last : first;
    }

    private int countRare(Set<String> kinds) {
        int rare = 0;
        for (String kind : kinds) {
            rare += races.merge(kind, 1, Integer::sum) <= RARE ? 1 : 0;
        }
        return rare;
    }

    private Schedule takeNext(Map<String, Set<Schedule>> waiting, SplittableRandom random) {
        Map.Entry<String, Set<Schedule>> next =
                Collections.min(waiting.entrySet(), Comparator.comparing(kind -> tries.getOrDefault(kind.getKey(), 0)));
        Set<Schedule> alike = next.getValue();
        Schedule schedule = List.copyOf(alike).get(random.nextInt(alike.size()));
        tries.merge(next.getKey(), 1, Integer::sum);
        alike.remove(schedule);
        waiting.remove(next.getKey(), Set.of());
        return schedule;
    }

    private void add(Outcome outcome, String prefix, Map<String, Set<Schedule>> waiting) {
        for (Alternative one : outcome.alternatives()) {
            tries.putIfAbsent(prefix + one.kind(), prefix.isEmpty() ? 0 : HEAD_START);
            waiting.computeIfAbsent(prefix + one.kind(), unused -> new LinkedHashSet<>())
                    .add(one.schedule());
        }
    }
}
