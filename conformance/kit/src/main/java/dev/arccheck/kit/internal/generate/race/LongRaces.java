package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Samples;
import dev.arccheck.model.ValidTrace;
import java.util.List;

/** Long races. Each gets a few schedules, which show where its threads meet, and the {@link Leads} from those get many. */
record LongRaces(long seed) implements Batch {
    private static final int RACES = 100;
    private static final int FIRST_SAMPLES = 1;

    private static final int LEADS = 40;

    /** How many more races are drawn from the recipe of each lead. */
    private static final int SIBLINGS = 2;

    /** The samples of a lead make about so many calls, so a long race gets fewer. */
    private static final int CALLS_FOR_A_LEAD = 6_000;

    private static final int FEWEST_SAMPLES = 4;

    /** What a run costs beyond its steps, in calls. */
    private static final int CALLS_FOR_A_RESET = 50;

    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        Leads leads = new Leads();
        for (int left = RACES; left > 0 && Races.canAffordMore(context); left--) {
            survey(Recipe.draw(context.target(), dice, Shape::ofLong), List.of(), leads, dice, context);
        }
        for (int left = LEADS; left > 0; left--) {
            leads.next(dice).ifPresent(lead -> follow(lead, leads, dice, context));
        }
    }

    private static void survey(Recipe recipe, List<String> focus, Leads leads, Dice dice, BatchContext context) {
        recipe.race(context.target(), dice)
                .ifPresent(race -> leads.add(
                        recipe,
                        race,
                        context.sample(race, new Sampling(FIRST_SAMPLES, seed(dice), focus), true)
                                .places()));
    }

    private static void follow(Leads.Lead lead, Leads leads, Dice dice, BatchContext context) {
        Samples samples =
                context.sample(lead.race(), new Sampling(samplesOf(lead.race()), seed(dice), lead.focus()), false);
        if (samples.verdict() instanceof Failure) {
            leads.remove(lead.race());
            return;
        }
        // A pause can take a thread down a new path, as a retry does.
        leads.add(lead.recipe(), lead.race(), samples.places());
        for (int left = SIBLINGS; left > 0; left--) {
            survey(lead.recipe(), lead.focus(), leads, dice, context);
        }
    }

    private static int seed(Dice dice) {
        return dice.between(0, Integer.MAX_VALUE - 1);
    }

    private static int samplesOf(ValidTrace race) {
        // The clean-up is about as long as the set-up.
        long calls = race.trace().callsInThreads() + 2L * race.steps().size() + CALLS_FOR_A_RESET;
        return (int) Math.max(FEWEST_SAMPLES, CALLS_FOR_A_LEAD / calls);
    }
}
