package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Draws traces: first a few themes, then moves from those themes. A {@link TraceBuilder} gives each move operands that
 * are valid where it stands, so that no draw is wasted on a trace that ownership forbids.
 */
public final class Generator {
    private static final int MOST_THEMES = 4;
    private static final int LEAST_MOVES = 2;
    private static final int MOST_MOVES_USUALLY = 34;
    static final int MOST_MOVES = 48;

    private Generator() {}

    /** Gives {@code consumer} the same traces for the same seed. */
    public static void generate(Descriptor target, long seed, int count, Consumer<Trace> consumer) {
        valid(target, seed, count).map(ValidTrace::trace).forEach(consumer);
    }

    /** The same traces, ready to run. */
    public static Stream<ValidTrace> valid(Descriptor target, long seed, int count) {
        Dice seeds = new Dice(seed);
        return Stream.generate(() -> draw(target, seeds.seed())).limit(count);
    }

    /** A trace that is valid on the target. It depends on nothing but the arguments. */
    public static Trace trace(Descriptor target, long seed) {
        return draw(target, seed).trace();
    }

    private static ValidTrace draw(Descriptor target, long seed) {
        return plan(target, new Dice(seed)).trace(target);
    }

    static Plan plan(Descriptor target, Dice dice) {
        List<Move> moves = movesOfSomeThemes(target, dice);
        List<Move> weighted = moves.stream()
                .flatMap(move -> Collections.nCopies(move.weight, move).stream())
                .toList();
        return new Plan(
                moves,
                Stream.generate(() -> new Plan.Play(dice.oneOf(weighted), dice.seed()))
                        .limit(moveCount(dice))
                        .toList());
    }

    /** With few themes in a trace, a shallow defect in one feature leaves most traces free to find the others. */
    private static List<Move> movesOfSomeThemes(Descriptor target, Dice dice) {
        List<Move> possible =
                Stream.of(Move.values()).filter(move -> move.suits(target)).toList();
        List<Theme> themes =
                possible.stream().map(move -> move.theme).distinct().toList();
        Set<Theme> chosen = EnumSet.of(Theme.BASICS);
        for (int left = dice.between(1, MOST_THEMES); left > 0; left--) {
            chosen.add(dice.oneOf(themes));
        }
        return possible.stream().filter(move -> chosen.contains(move.theme)).toList();
    }

    /** One trace in ten is long. */
    private static int moveCount(Dice dice) {
        return dice.oneIn(10)
                ? dice.between(MOST_MOVES_USUALLY + 1, MOST_MOVES)
                : dice.between(LEAST_MOVES, MOST_MOVES_USUALLY);
    }
}
