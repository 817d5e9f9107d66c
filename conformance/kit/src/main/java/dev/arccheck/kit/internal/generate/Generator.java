package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Tuple;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Draws traces. jqwik chooses a trace's themes and its list of moves; a {@link TraceBuilder} then gives each move operands
 * that are valid where it stands, so that no draw is wasted on a trace that ownership forbids.
 */
public final class Generator {
    private static final int GENERATION_SIZE = 1_000;
    private static final int MOST_MOVES = 48;

    private record Intent(Move move, long seed) {}

    private Generator() {}

    /** Gives {@code consumer} the same traces for the same seed. */
    public static void generate(Descriptor target, long seed, int count, Consumer<Trace> consumer) {
        JqwikSession.run(Long.toString(seed), () -> {
            RandomGenerator<Trace> generator = traces(target).generator(GENERATION_SIZE, false);
            Random random = new Random(seed);
            for (int i = 0; i < count; i++) {
                consumer.accept(generator.next(random).value());
            }
        });
    }

    private static Arbitrary<Trace> traces(Descriptor target) {
        List<Move> possible =
                Stream.of(Move.values()).filter(move -> move.suits(target)).toList();
        List<Theme> themes =
                possible.stream().map(move -> move.theme).distinct().toList();
        Map<List<Theme>, Arbitrary<Trace>> byThemes = new HashMap<>();
        return Arbitraries.of(themes)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(drawn -> themes.stream()
                        .filter(theme -> theme == Theme.BASICS || drawn.contains(theme))
                        .toList())
                .flatMap(chosen -> byThemes.computeIfAbsent(
                        chosen,
                        unused -> traces(
                                target,
                                possible.stream()
                                        .filter(move -> chosen.contains(move.theme))
                                        .toList())));
    }

    private static Arbitrary<Trace> traces(Descriptor target, List<Move> moves) {
        Arbitrary<Move> move = Arbitraries.frequency(
                moves.stream().map(one -> Tuple.of(one.weight, one)).toList());
        Arbitrary<Intent> intent = Combinators.combine(move, Arbitraries.randomValue(Random::nextLong))
                .as(Intent::new);
        return intent.list().ofMinSize(2).ofMaxSize(MOST_MOVES).map(intents -> {
            TraceBuilder trace = new TraceBuilder(target, moves);
            intents.forEach(next -> trace.play(next.move(), next.seed()));
            return trace.trace();
        });
    }
}
