package dev.arccheck.spec.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RoundTripTest {
    /** Most of these could be taken for something else. */
    private static final Arbitrary<String> NAMES = Arbitraries.of(
            "a", "node_2", "x1", "X22", "thread", "retain", "live", "raw", "_", "café", "a[3]", "a[i]", "b[i+1][j]");

    private static final Arbitrary<String> VALUES = Arbitraries.oneOf(NAMES, Arbitraries.just(Words.NIL));

    @Property(seed = "1", tries = 300, edgeCases = EdgeCasesMode.NONE)
    void theParserReadsWhatThePrinterWrote(@ForAll("traces") Trace trace) {
        Trace read = TraceParser.parse(trace.toString());

        assertThat(read.withSteps(withoutLines(read.steps()))).isEqualTo(trace);
    }

    @Property(seed = "2", tries = 2_000)
    void anyTextIsReadOrRefusedWithItsLine(@ForAll("soups") String text) {
        Trace trace;
        try {
            trace = TraceParser.parse(text);
        } catch (InvalidTraceException refusal) {
            assertThat(refusal.line()).isBetween(1, (int) text.lines().count());
            return;
        }
        assertThat(trace.numbered().toString()).isEqualTo(trace.toString());
    }

    @Provide
    Arbitrary<String> soups() {
        String words = "alloc retain retainCount expect misuse repeat parallel thread schedule requires onDealloc"
                + " live a a[i] nil raw arc 3 x2 x => { } ; # \n \n";
        return Arbitraries.of(words.split(" ")).list().ofMaxSize(6).map(list -> String.join(" ", list));
    }

    @Provide
    Arbitrary<Trace> traces() {
        Arbitrary<Scope> scopes = Combinators.combine(
                        Arbitraries.of(Level.class), some(Release.values()), some(Architecture.values()))
                .as(Scope::new);
        Arbitrary<Step> parallel = Combinators.combine(
                        steps(1).list().ofMaxSize(3).list().ofMaxSize(3),
                        Arbitraries.of("7", "1/0/f+0x1c//2 2/1/end").injectNull(0.5))
                .as((threads, schedule) -> new Step.Parallel(threads, schedule, Step.NO_LINE));
        return Combinators.combine(
                        scopes, Arbitraries.oneOf(steps(2), parallel).list().ofMaxSize(8))
                .as(Trace::new);
    }

    private static <E extends Enum<E>> Arbitrary<List<E>> some(E[] constants) {
        return Arbitraries.subsetOf(constants).map(set -> set.stream().sorted().toList());
    }

    private static Arbitrary<Step> steps(int depth) {
        Arbitrary<Step> calls = Arbitraries.of(Op.class).flatMap(RoundTripTest::calls);
        if (depth == 0) {
            return calls;
        }
        Arbitrary<List<Step>> bodies = steps(depth - 1).list().ofMaxSize(3);
        return Arbitraries.oneOf(
                calls,
                Combinators.combine(Arbitraries.of(Callback.class), NAMES, bodies)
                        .as((callback, name, body) -> new Step.Hook(callback, name, body, Step.NO_LINE)),
                Combinators.combine(Arbitraries.integers().between(1, Limits.STEPS), Arbitraries.of("i", "row"), bodies)
                        .as((count, index, body) -> new Step.Repeat(count, index, body, Step.NO_LINE)));
    }

    private static Arbitrary<Step> calls(Op op) {
        Arbitrary<List<String>> operands = Arbitraries.just(List.of());
        for (Operand kind : op.signature()) {
            operands = Combinators.combine(operands, words(kind))
                    .as((some, more) ->
                            Stream.concat(some.stream(), more.stream()).toList());
        }
        return Combinators.combine(
                        operands,
                        Arbitraries.longs().between(1, op.repeats() ? Limits.TIMES : 1),
                        results(op),
                        Arbitraries.of(false, op != Op.EXPECT))
                .as((words, times, result, misuse) -> new Step.Call(op, words, times, result, misuse, Step.NO_LINE));
    }

    private static Arbitrary<List<String>> words(Operand kind) {
        return switch (kind) {
            case NEW_OBJECT, OBJECT, SLOT, VARIABLE, STRUCT, POOL -> NAMES.map(List::of);
            case VALUE -> VALUES.map(List::of);
            case KEY ->
                Arbitraries.oneOf(NAMES, Arbitraries.just(Words.NULL_KEY)).map(List::of);
            case POLICY -> Arbitraries.of(Policy.class).map(Words::of).map(List::of);
            case IVAR -> Arbitraries.of(Ivars.Kind.class).map(Words::of).map(List::of);
            case COUNT -> Arbitraries.longs().between(1, Limits.COUNT).map(count -> List.of(count.toString()));
            case TRAITS ->
                some(Trait.values()).map(set -> set.stream().map(Words::of).toList());
        };
    }

    private static Arbitrary<String> results(Op op) {
        Arbitrary<String> results = switch (op.answer()) {
            case NONE -> Arbitraries.just(null);
            case ARGUMENT, VALUE -> VALUES;
            case NUMBER -> Arbitraries.longs().map(Long::toUnsignedString);
            case TRUTH -> Arbitraries.of("true", "false");
            case TOKEN -> Arbitraries.of(Words.PLACEHOLDER, Words.TOKEN);
            case LIFE -> Arbitraries.of(Words.LIVE, Words.DEAD);
        };
        return op == Op.EXPECT ? results : results.injectNull(0.3);
    }

    private static List<Step> withoutLines(List<Step> steps) {
        List<Step> bare = new ArrayList<>();
        for (Step step : steps) {
            List<List<Step>> blocks =
                    step.blocks().stream().map(RoundTripTest::withoutLines).toList();
            if (step instanceof Step.Call call) {
                bare.add(call.at(Step.NO_LINE));
            } else if (step instanceof Step.Hook hook) {
                bare.add(new Step.Hook(hook.callback(), hook.object(), blocks.get(0), Step.NO_LINE));
            } else if (step instanceof Step.Repeat repeat) {
                bare.add(new Step.Repeat(repeat.count(), repeat.index(), blocks.get(0), Step.NO_LINE));
            } else if (step instanceof Step.Parallel parallel) {
                bare.add(new Step.Parallel(blocks, parallel.schedule(), Step.NO_LINE));
            }
        }
        return bare;
    }
}
