package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Planned work that was run but came to no verdict. Any of it keeps a run from passing. Another thread may read it. */
final class Gaps {
    /** Samples were never to be all schedules, so a few that cannot be judged leave no planned check empty. */
    private static final int MOST_UNDECIDED_ONE_IN = 10;

    private final Map<Engine, Coverage> byEngine = new EnumMap<>(Engine.class);
    private final Coverage standard = new Coverage();

    static boolean decidedNothing(Coverage coverage) {
        return Stream.of(Count.TRACES, Count.SCENARIOS, Count.RELAXED_RACES, Count.FAILED)
                .allMatch(count -> coverage.of(count) == 0);
    }

    /** Takes what one batch covered. A race of the further work that a time limit buys may be left undecided. */
    synchronized void add(Engine engine, Coverage batch, boolean isStandard) {
        byEngine.computeIfAbsent(engine, unused -> new Coverage()).add(batch);
        if (isStandard) {
            standard.add(batch);
        }
    }

    synchronized List<String> problems() {
        List<String> problems = new ArrayList<>();
        standard.undecidedRaces()
                .forEach((reason, races) ->
                        problems.add((races == 1 ? "1 race is" : races + " races are") + " undecided: " + reason));
        if (standard.of(Count.UNDECIDED_SAMPLES) > standard.of(Count.SAMPLES) / MOST_UNDECIDED_ONE_IN) {
            problems.add("over one in " + MOST_UNDECIDED_ONE_IN + " sampled interleavings could not be judged");
        }
        if (standard.of(Count.UNDECIDED_ORDERS) > 0 && standard.of(Count.RELAXED_RACES) == 0) {
            problems.add("no race could be checked for memory orders");
        }
        byEngine.forEach((engine, coverage) -> {
            if (decidedNothing(coverage) && coverage.of(Count.UNDECIDED) + coverage.of(Count.AVOIDED) > 0) {
                problems.add("the " + engine + " engine decided none of its traces");
            }
        });
        return problems;
    }
}
