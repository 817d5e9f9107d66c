package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.model.ValidTrace;
import java.util.Iterator;
import java.util.List;

/** Short races, each under every schedule with one forced switch. */
record ShortRaces(long seed) implements Batch {
    private static final int RACES = 100;

    /** One in so many is also searched with two switches, if its threads have few steps. */
    private static final int TWO_SWITCHES_ONE_IN = 8;

    private static final int FEW_STEPS = 4;

    @Override
    public void run(BatchContext context) {
        Iterator<ValidTrace> races =
                RaceGenerator.shortRaces(context.target(), seed).iterator();
        for (int index = 0; index < RACES && Races.canAffordMore(context); index++) {
            ValidTrace race = races.next();
            boolean getsTwo = index % TWO_SWITCHES_ONE_IN == 0
                    && race.trace().threads().size() == 2
                    && race.trace().threads().stream().mapToInt(List::size).sum() <= FEW_STEPS;
            context.judge(race, getsTwo ? Depth.TWO_SWITCHES : Depth.QUICK);
        }
    }
}
