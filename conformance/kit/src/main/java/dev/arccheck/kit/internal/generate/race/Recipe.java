package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.model.ValidTrace;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a race is drawn from. Races of one recipe tend to reach the same code, and meet there in other ways.
 *
 * @param boundary a count at which the runtime is known to change how it counts, for the race to begin at; or 0
 */
record Recipe(Swarm swarm, Shape shape, long boundary) {
    static Recipe draw(Descriptor target, Dice dice, Function<Dice, Shape> shapes) {
        Swarm swarm = Swarm.draw(
                target,
                dice,
                tried -> target.runnable(RaceGenerator.eachFormOnce(target, tried))
                        .isPresent());
        return new Recipe(swarm, shapes.apply(dice), 0);
    }

    Recipe at(long count) {
        return new Recipe(swarm, shape, count);
    }

    /** A few races are not runnable, most of them because of a callback. */
    Optional<ValidTrace> race(Descriptor target, Dice dice) {
        return swarm.forms().isEmpty()
                ? Optional.empty()
                : target.runnable(RaceGenerator.draw(new Commons(target, swarm, shape, dice), boundary));
    }
}
