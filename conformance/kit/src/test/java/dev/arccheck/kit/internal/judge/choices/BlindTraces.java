package dev.arccheck.kit.internal.judge.choices;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.ValidSteps;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Draws steps over a few names with no regard for ownership, and keeps whatever the validity check admits. Unlike the
 * generator, it has no idea of a sensible trace, so it finds the holes in that check.
 */
final class BlindTraces {
    private static final List<Step> PROLOGUE = TraceParser.parse(
                    "alloc a ivars; alloc b ivars; alloc c; literal s; initWeak w a; initWeak x b; byref u; stackBlock e u; stackBlock f c")
            .steps();
    private static final List<String> OBJECTS = List.of("a", "b", "c", "a", "b", "c", "d", "s", "e", "f", "u");
    private static final List<Op> COMMON = List.of(Op.RELEASE, Op.RELEASE, Op.AUTORELEASE, Op.PUSH, Op.POP);
    private static final int OFFERS = 40;

    private final Descriptor target;
    private final Random random;
    private List<Op> ops = List.of();

    BlindTraces(Descriptor target, long seed) {
        this.target = target;
        random = new Random(seed);
    }

    Trace next() {
        // A few operations at a time meet each other more often than all of them would.
        List<Op> some = new ArrayList<>(Stream.of(Op.values())
                .filter(op -> op != Op.EXPECT && target.supports(op))
                .toList());
        Collections.shuffle(some, random);
        ops = Stream.concat(COMMON.stream(), some.stream().limit(8)).toList();

        ValidSteps valid = new ValidSteps(target::meets);
        valid.offer(PROLOGUE);
        for (int i = 0; i < OFFERS; i++) {
            valid.offer(List.of(
                    random.nextInt(12) == 0
                            ? new Step.Parallel(List.of(block(1), block(1)), null, Step.NO_LINE)
                            : step(0)));
        }
        return Trace.of(valid.steps());
    }

    private List<Step> block(int depth) {
        return Stream.generate(() -> step(depth)).limit(1 + random.nextInt(3)).toList();
    }

    private Step step(int depth) {
        if (depth < 2 && random.nextInt(6) == 0) {
            return new Step.Hook(
                    random.nextInt(3) == 0 ? Callback.DESTRUCT : Callback.DEALLOC,
                    oneOf(OBJECTS),
                    block(depth + 1),
                    Step.NO_LINE);
        }
        Op op = oneOf(ops);
        Step.Call call =
                Step.Call.of(op, op.signature().stream().map(this::word).toArray(String[]::new));
        return op.repeats() && random.nextInt(8) == 0 ? call.times(2) : call;
    }

    private String word(Operand kind) {
        return switch (kind) {
            case NEW_OBJECT -> "d";
            case OBJECT -> oneOf(OBJECTS);
            case VALUE -> random.nextInt(8) == 0 ? Words.NIL : oneOf(OBJECTS);
            case SLOT -> oneOf(List.of("w", "x", "y"));
            case VARIABLE -> "v";
            case STRUCT -> "t";
            case POOL -> oneOf(List.of("p", "q", "r"));
            case KEY -> oneOf(List.of("k", Words.NULL_KEY));
            case POLICY -> Words.of(oneOf(List.of(Policy.values())));
            case IVAR -> Words.of(oneOf(List.of(Ivars.Kind.values())));
            case COUNT -> "2";
            case TRAITS -> oneOf(List.of("ivars", "raw", "destructor"));
        };
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
