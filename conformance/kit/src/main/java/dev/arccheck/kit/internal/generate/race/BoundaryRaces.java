package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;

/** Short races that begin at each of the {@link CountBoundaries} of a runtime that claims no layout. */
record BoundaryRaces(long seed) implements Batch {
    private static final int MOST_RACES = 80;

    /** The set-ups of one boundary's races make about so many retains, so a high one gets fewer races. */
    private static final int RETAINS = 1 << 20;

    @Override
    public void run(BatchContext context) {
        Dice seeds = new Dice(seed);
        for (long boundary : CountBoundaries.of(context)) {
            RaceGenerator.racesAt(boundary, context.target(), seeds.seed())
                    .limit(Math.min(MOST_RACES, RETAINS / boundary))
                    .takeWhile(race -> Races.canAffordMore(context))
                    .forEach(race -> context.judge(race, Depth.QUICK));
        }
    }
}
