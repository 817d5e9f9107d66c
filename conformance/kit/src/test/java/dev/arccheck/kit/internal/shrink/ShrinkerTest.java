package dev.arccheck.kit.internal.shrink;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.Breach;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Unroller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The oracles here are plain predicates, so that each test shows one thing that the shrinker can do. */
class ShrinkerTest {
    private static Trace shrink(String text, Predicate<List<Step.Call>> fails) {
        Function<Trace, Verdict> oracle = trace -> {
            ValidTrace.of(trace);
            List<Step.Call> calls = new ArrayList<>();
            Trace.walk(Unroller.unroll(trace.steps()), step -> {
                if (step instanceof Step.Call call) {
                    calls.add(call);
                }
            });
            return fails.test(calls) ? failure(trace, Rule.COUNT_BORROW) : new Verdict.Passed();
        };
        return Shrinker.shrink((Failure) oracle.apply(TraceParser.parse(text)), oracle, () -> true)
                .trace();
    }

    private static Failure failure(Trace trace, Rule rule) {
        return new Failure(trace, new Violation(rule, 0, new Breach.WrongResult("", "")), List.of(), Exploration.of(1));
    }

    /** Whether some object goes above 256 and then back to 128. */
    private static boolean borrows(List<Step.Call> calls) {
        Map<String, Long> counts = new HashMap<>();
        Set<String> overflowed = new HashSet<>();
        for (Step.Call call : calls) {
            long change = call.op() == Op.RELEASE
                    ? -call.times()
                    : call.op() == Op.RETAIN || call.op() == Op.ALLOC ? call.times() : 0;
            long count = call.op() == Op.PRESET_COUNT ? call.count() : counts.getOrDefault(call.subject(), 0L) + change;
            counts.put(call.subject(), count);
            if (count > 256) {
                overflowed.add(call.subject());
            } else if (count <= 128 && overflowed.contains(call.subject())) {
                return true;
            }
        }
        return false;
    }

    private static long count(List<Step.Call> calls, Op op) {
        return calls.stream().filter(call -> call.op() == op).count();
    }

    @Test
    void aShrinkThatWasCutShortStillEndsWithThePlainestModifiers() {
        Function<Trace, Verdict> oracle = trace -> Failure.kinds(trace).contains("setAssociated")
                        && !Failure.modifiers(trace).contains("assign")
                ? failure(trace, Rule.RUN_NO_HANG)
                : new Verdict.Passed();
        Failure raw = (Failure) oracle.apply(TraceParser.parse("alloc a raw; alloc b; setAssociated a null b copy"));

        assertThat(Failure.modifiers(Shrinker.finish(raw, oracle).trace())).containsExactly("retain");
        assertThat(Failure.modifiers(Shrinker.prune(raw, oracle).trace())).containsExactly("copy", "null");
    }

    @Test
    void aMoveInsideADeallocGivesWayToItsSource() {
        String text = "alloc a; initWeak w a; onDealloc a { %s }; release a";
        assertThat(Rearrangements.unifications(TraceParser.parse(text.formatted("moveWeak x w; loadWeakRetained x")))
                        .map(Trace::toString))
                .contains(
                        TraceParser.parse(text.formatted("loadWeakRetained w")).toString());
    }

    @Test
    void aNumberMovesToTheEarlierOfTwoStepsThatAddUp() {
        assertThat(shrink(
                        "alloc a; retain a x5; retainAutorelease a x5",
                        calls -> count(calls, Op.RETAIN) > 0
                                && count(calls, Op.RETAIN_AUTORELEASE) > 0
                                && calls.stream()
                                                .filter(call -> call.op().repeats())
                                                .mapToLong(Step.Call::times)
                                                .sum()
                                        >= 10))
                .hasToString("retain nil x9\nretainAutorelease nil\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alloc x; retain x x3; retain x x9; retain x x43; retain x x70; retain x x231; release x x300",
                "alloc y; alloc x raw; initWeak w x; retain x x900; release y; release x x100; retain x x7; release x x800; loadWeakRetained w => x",
                "alloc x; presetCount x 300; release x x250",
                "alloc x; repeat 300 { retain x }; repeat 100 { release x x2 }"
            })
    void differentRoutesToABorrowEndAtOneTrace(String text) {
        assertThat(shrink(text, ShrinkerTest::borrows)).hasToString("alloc a\nretain a x256\nrelease a x129\n");
    }

    @Test
    void aLargeNumberIsLoweredInAFewRunsForEachBit() {
        int[] runs = {0};
        Trace shrunk = shrink("alloc a; retain a x16000000", calls -> {
            runs[0]++;
            return calls.stream().anyMatch(call -> call.times() >= 5_592_405);
        });

        assertThat(shrunk).asString().endsWith(" x5592405\n");
        assertThat(runs[0]).isLessThan(150);
    }

    @Test
    void findsThreeStepsAmongTenThousand() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 2_500; i++) {
            text.append("alloc o%1$d\nretain o%1$d x%2$d\ninitWeak w%1$d o%1$d\nrelease o%1$d x%2$d\n"
                    .formatted(i, i == 1_700 ? 400 : 2));
        }
        assertThat(shrink(text.toString(), ShrinkerTest::borrows).size()).isEqualTo(3);
    }

    @Test
    void objectsThatOnlyMoveAnAddressBecomeARepeatInFewRuns() {
        int[] runs = {0};
        Trace shrunk = shrink(
                IntStream.range(0, 600)
                        .mapToObj("alloc o%1$d; initWeak w%1$d o%1$d"::formatted)
                        .collect(joining(";")),
                calls -> {
                    runs[0]++;
                    List<String> objects = calls.stream()
                            .filter(call -> call.op() == Op.ALLOC)
                            .map(Step.Call::subject)
                            .toList();
                    return calls.stream()
                            .anyMatch(call -> call.op() == Op.INIT_WEAK && objects.indexOf(call.operand(1)) == 500);
                });

        assertThat(shrunk).hasToString("repeat 500 {\n  alloc a[i]\n}\nalloc b\ninitWeak w b\n");
        assertThat(runs[0]).isLessThan(500);
    }

    @Test
    void objectsThatOnlyFillAPoolBecomeOne() {
        Trace shrunk = shrink(
                "push p;"
                        + IntStream.range(0, 46)
                                .mapToObj("alloc o%1$d; autorelease o%1$d;"::formatted)
                                .collect(joining()),
                calls -> calls.stream()
                                .filter(call -> call.op().usesPools()
                                        && call.op() != Op.PUSH
                                        && call.op() != Op.POP
                                        && call.names(0))
                                .mapToLong(Step.Call::times)
                                .sum()
                        == 46);

        assertThat(shrunk.size()).as("%s", shrunk).isLessThanOrEqualTo(4);
    }

    @Test
    void theFirstNamesOfALongTraceAreTriedWithTheStepsAfterTheFailure() {
        Trace trace = TraceParser.parse(
                IntStream.range(0, 200).mapToObj("alloc o%d\n"::formatted).collect(joining())
                        + "retain o99\nrelease o1");

        assertThat(Slices.around(trace, (Step.Call) trace.steps().get(200)).map(Trace::toString))
                .contains("alloc o0\nalloc o1\nrelease o1\n");
    }

    @Test
    void dropsStepsThatCanOnlyGoTogether() {
        Trace shrunk = shrink(
                "alloc a; push p; initWeak w a; pop p",
                calls -> count(calls, Op.INIT_WEAK) > 0 && count(calls, Op.PUSH) == count(calls, Op.POP));
        assertThat(shrunk).hasToString("initWeak w nil\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "stackBlock b nil; blockCopy b; retainBlock b; blockRelease b | alloc b; retain b; release b",
                "alloc a; stackBlock b nil; setAssociated a k b copy | alloc a; alloc b; setAssociated a k b copy; release b",
                "alloc a; stackBlock b a; blockCopy b | alloc a; alloc b ivars; setIvar b strong a"
            })
    void aBlockBecomesAnObjectWithTheSameReferences(String withBlock, String without) {
        assertThat(Blocks.asObjects(TraceParser.parse(withBlock)).map(Trace::toString))
                .contains(TraceParser.parse(without).toString());
    }

    @Test
    void aTraceWithoutBlocksWinsThoughItIsLonger() {
        Trace shrunk = shrink(
                "alloc a; stackBlock b nil; setAssociated a k b copy",
                calls -> calls.stream()
                                .anyMatch(call -> call.op() == Op.SET_ASSOCIATED
                                        && call.policy().copies()
                                        && call.names(2)
                                        && !call.operand(2).equals(call.subject()))
                        && count(calls, Op.STACK_BLOCK) + count(calls, Op.RELEASE) > 0);
        assertThat(shrunk.toString()).doesNotContain("stackBlock");
        assertThat(shrunk.size()).isEqualTo(4);
    }

    @Test
    void anOwnerThatOnlyCopiesBlocksIsLeftOut() {
        String blocks = "byref a; stackBlock b a; stackBlock c a; ";
        assertThat(Holders.withoutOwners(TraceParser.parse(
                                blocks + "alloc d ivars; setProperty d b copy; setAssociated d k c copy"))
                        .map(Trace::toString))
                .containsExactly(
                        TraceParser.parse(blocks + "blockCopy b; blockCopy c").toString());
    }

    @Test
    void rollsLikeStepsIntoARepeat() {
        String text = IntStream.range(0, 15)
                .mapToObj(i -> "initWeak w" + i + " nil\n")
                .collect(joining());
        assertThat(shrink(text, calls -> count(calls, Op.INIT_WEAK) >= 13))
                .hasToString("repeat 13 {\n  initWeak w[i] nil\n}\n");
    }

    @ParameterizedTest
    @CsvSource({"true, LIFE_NOT_EARLY", "false, RUN_NO_CRASH"})
    void aLongRaceThatCrashesShrinksToAWrongResultOnlyIfItsEarlierEventsWereNotJudged(boolean unjudged, Rule rule) {
        Function<Trace, Verdict> oracle = trace -> {
            Breach crash = new Breach.BadEnd(new Event.End(1, Outcome.CRASHED, ""));
            return trace.threads().size() < 2
                    ? new Verdict.Passed()
                    : trace.size() > 50
                            ? new Failure(
                                    trace,
                                    new Violation(Rule.RUN_NO_CRASH, 0, crash, unjudged),
                                    List.of(),
                                    Exploration.of(1))
                            : failure(trace, Rule.LIFE_NOT_EARLY);
        };
        Trace race = TraceParser.parse("alloc a; parallel { thread { %s }; thread { retain a } }"
                .formatted(IntStream.range(0, 60)
                        .mapToObj(i -> "initWeak w" + i + (i * i % 7 < 2 ? " a" : " nil"))
                        .collect(joining(";"))));

        Failure shrunk = Shrinker.shrink((Failure) oracle.apply(race), oracle, () -> true);

        assertThat(shrunk.rule()).isEqualTo(rule);
        assertThat(shrunk.trace().size() < 5).isEqualTo(unjudged);
    }

    @Test
    void keepsToTheRuleThatWasBroken() {
        Function<Trace, Verdict> oracle =
                trace -> failure(trace, trace.toString().contains("retain") ? Rule.COUNT_BORROW : Rule.RUN_NO_CRASH);
        Failure shrunk = Shrinker.shrink(
                (Failure) oracle.apply(TraceParser.parse("alloc a; retain a; release a")), oracle, () -> true);
        assertThat(shrunk.rule()).isEqualTo(Rule.COUNT_BORROW);
        assertThat(shrunk.trace()).hasToString("retain nil\n");
    }

    @Test
    void aMisuseStepIsNotIdleIfAnExpectationRestsOnIt() {
        Failure failure = failure(
                TraceParser.parse("alloc a; initWeak w nil; misuse overwriteWeak w a; peekWeak w => a"),
                Rule.WEAK_ERROR);
        assertThat(Shrinker.withoutNeedlessMisuse(failure, trace -> failure(trace, Rule.TRACE_EXPECTATION)))
                .isEqualTo(failure);
        assertThat(Shrinker.withoutNeedlessMisuse(failure, trace -> failure(trace, Rule.WEAK_LOAD))
                        .trace()
                        .size())
                .isEqualTo(3);
    }

    @Test
    void stopsWhenItIsToldTo() {
        AtomicInteger runs = new AtomicInteger();
        Function<Trace, Verdict> oracle =
                trace -> runs.incrementAndGet() == 1 ? failure(trace, Rule.RUN_NO_HANG) : new Verdict.Passed();
        Trace trace = TraceParser.parse("alloc a; alloc b; retain a x9; retain b x9; release a");
        Shrinker.shrink(failure(trace, Rule.RUN_NO_HANG), oracle, () -> runs.get() < 3);
        assertThat(runs).hasValue(3);
    }
}
