package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.StaleSearch.Runs;
import dev.arccheck.model.ValidTrace;
import java.util.stream.Stream;

/** Short races and a few long ones, with their memory orders followed and their loads made stale where those allow. */
record RelaxedRaces(long seed) implements Batch {
    private static final int SHORT_RACES = 300;
    private static final int LONG_RACES = 3;

    private static final Runs SHORT = new Runs(3, 2);
    private static final Runs SHORT_IF_RARE = new Runs(16, 24);
    private static final Runs LONG = new Runs(1, 4);
    private static final Runs LONG_IF_RARE = new Runs(0, 4);

    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        StaleSearch search = new StaleSearch();
        relax(
                RaceGenerator.shortRaces(context.target(), dice.seed()).limit(SHORT_RACES),
                SHORT,
                SHORT_IF_RARE,
                search,
                dice,
                context);
        relax(
                RaceGenerator.longRaces(context.target(), dice.seed()).limit(LONG_RACES),
                LONG,
                LONG_IF_RARE,
                search,
                dice,
                context);
    }

    private static void relax(
            Stream<ValidTrace> races, Runs always, Runs ifRare, StaleSearch search, Dice dice, BatchContext context) {
        races.takeWhile(race -> Races.canAffordMore(context))
                .forEach(race -> context.relax(
                        race, search, new StaleSearch.Budget(dice.between(0, Integer.MAX_VALUE - 1), always, ifRare)));
    }
}
