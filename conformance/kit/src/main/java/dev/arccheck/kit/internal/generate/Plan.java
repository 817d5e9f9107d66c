package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The moves that make one trace. Each picks its operands where it stands, so any change to a plan still gives a valid trace.
 *
 * @param moves those that its callbacks may draw from
 */
record Plan(List<Move> moves, List<Play> plays) {
    private static final int MOST_CHANGED = 6;

    record Play(Move move, long seed) {}

    ValidTrace trace(Descriptor target) {
        TraceBuilder trace = new TraceBuilder(target, moves);
        plays.forEach(play -> trace.play(play.move(), play.seed()));
        return trace.trace();
    }

    /** A plan that begins as this one does, and so comes to the same state, and then differs in a few moves. */
    Plan varied(Plan other, Dice dice) {
        List<Play> changed = new ArrayList<>(plays);
        int at = dice.between(0, plays.size() - 1);
        List<Play> some = changed.subList(at, Math.min(plays.size(), at + dice.between(1, MOST_CHANGED)));
        switch (dice.between(0, 2)) {
            case 0 -> some.replaceAll(play -> new Play(play.move(), dice.seed()));
            case 1 -> some.addAll(List.copyOf(some));
            default ->
                some.addAll(Stream.generate(() -> dice.oneOf(other.plays))
                        .limit(dice.between(1, MOST_CHANGED))
                        .toList());
        }
        return new Plan(moves, changed.stream().limit(2L * Generator.MOST_MOVES).toList());
    }
}
