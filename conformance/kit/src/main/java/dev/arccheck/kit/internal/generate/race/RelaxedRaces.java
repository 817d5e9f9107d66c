package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.kit.internal.judge.StaleSearch;

/** Short races and a few long ones, with their memory orders followed and their loads made stale where those allow. */
record RelaxedRaces(long seed) implements Batch {
    private static final int SHORT_RACES = 80;
    private static final int LONG_RACES = 8;
    private static final int SAMPLES_IF_SHORT = 10;
    private static final int RELAXED_IF_SHORT = 16;
    private static final int RELAXED_IF_LONG = 8;

    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        StaleSearch search = new StaleSearch();
        RaceGenerator.shortRaces(context.target(), dice.seed())
                .limit(SHORT_RACES)
                .takeWhile(race -> Races.canAffordMore(context))
                .forEach(race -> context.relax(
                        race,
                        search,
                        new StaleSearch.Budget(
                                SAMPLES_IF_SHORT, dice.between(0, Integer.MAX_VALUE - 1), RELAXED_IF_SHORT)));
        RaceGenerator.longRaces(context.target(), dice.seed())
                .limit(LONG_RACES)
                .takeWhile(race -> Races.canAffordMore(context))
                .forEach(race -> context.relax(
                        race,
                        search,
                        new StaleSearch.Budget(1, dice.between(0, Integer.MAX_VALUE - 1), RELAXED_IF_LONG)));
    }
}
