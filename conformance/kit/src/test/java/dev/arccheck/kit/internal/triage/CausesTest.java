package dev.arccheck.kit.internal.triage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.cause.Signature;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which failures count as one cause, on a made-up runtime whose defects are lists of steps. */
class CausesTest {
    private static final String LOAD = "alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a";
    private static final String COPY = "alloc a; initWeak w a; onDealloc a { copyWeak x w }; release a";
    private static final String HOLD = "alloc a; alloc b; setAssociated a k b retain; release b";
    private static final String RACE = "alloc a; initWeak w a; parallel { thread { release a }; thread { %s } }";

    /** Breaks its rule at the first step with this operation, or in the clean-up, if the trace has all of those kinds. */
    private record Defect(Rule rule, Op at, Set<String> needs) {
        Optional<Failure> in(Trace trace) {
            Step.Call culprit = trace.allSteps().stream()
                    .flatMap(step -> step instanceof Step.Call call && call.op() == at ? Stream.of(call) : Stream.of())
                    .findFirst()
                    .orElse(Step.Call.of(at, "a").at(Step.CLEAN_UP));
            return Failure.kinds(trace).containsAll(needs)
                    ? Optional.of(new Failure(
                            trace,
                            new Violation(rule, 0, new Breach.WrongResult("right", "wrong")),
                            List.of(new Event.Call(0, culprit)),
                            Exploration.of(1)))
                    : Optional.empty();
        }
    }

    private static final List<Defect> DEFECTS = List.of(
            new Defect(Rule.LIFE_ONCE, Op.COPY_WEAK, Set.of("onDealloc", "copyWeak")),
            new Defect(Rule.WEAK_NIL_AFTER_DEALLOC, Op.LOAD_WEAK_RETAINED, Set.of("onDealloc", "loadWeakRetained")),
            new Defect(Rule.MEMORY_NO_USE_AFTER_FREE, Op.RELEASE, Set.of("parallel", "release", "copyWeak")),
            new Defect(
                    Rule.RACE_LINEARIZABLE, Op.LOAD_WEAK_RETAINED, Set.of("parallel", "release", "loadWeakRetained")),
            new Defect(
                    Rule.ASSOC_HOLDS,
                    Op.GET_ASSOCIATED,
                    Set.of("setAssociated", "release", "getAssociated", "parallel")),
            new Defect(
                    Rule.ASSOC_VALUE,
                    Op.GET_ASSOCIATED,
                    Set.of("setAssociated", "release", "getAssociated", "onDealloc")),
            new Defect(Rule.RUN_NO_HANG, Op.REMOVE_ASSOCIATED, Set.of("setAssociated", "release")));

    private static Verdict judge(Trace trace) {
        return DEFECTS.stream()
                .<Verdict>flatMap(defect -> defect.in(trace).stream())
                .findFirst()
                .orElse(new Verdict.Passed());
    }

    private static Failure failure(String text) {
        return shrink((Failure) judge(TraceParser.parse(text).numbered()));
    }

    private static Failure shrink(Failure failure) {
        return Shrinker.prune(failure, CausesTest::judge);
    }

    private static ListedFailure listed(Failure failure) {
        return new ListedFailure(failure.id(), failure.trace());
    }

    private static Findings findings(List<String> baseline, String... traces) {
        KnownFailures known = new KnownFailures(
                baseline.stream().map(text -> listed(failure(text))).toList());
        Findings findings = new Findings(known);
        for (String text : traces) {
            Optional<Diagnosis> diagnosis =
                    Diagnosis.of(failure(text), CausesTest::judge, known::covers, CausesTest::shrink);
            diagnosis.ifPresent(found -> findings.add(found.part(), Optional.empty()));
            findings.add(failure(text), diagnosis);
        }
        return findings;
    }

    private static List<List<Rule>> causes(String... traces) {
        return findings(List.of(), traces).causes().stream()
                .map(cause -> cause.failures().stream().map(Failure::rule).toList())
                .toList();
    }

    @Test
    void aCallThatFailsAsItsDefinitionDoesHasThatCause() {
        assertThat(causes(COPY)).containsExactly(List.of(Rule.WEAK_NIL_AFTER_DEALLOC, Rule.LIFE_ONCE));
    }

    @Test
    void racesGroupWithRacesAndNotWithTheirSequentialLikeness() {
        assertThat(causes(RACE.formatted("copyWeak x w"), RACE.formatted("loadWeakRetained w"), LOAD))
                .containsExactly(
                        List.of(Rule.RACE_LINEARIZABLE, Rule.MEMORY_NO_USE_AFTER_FREE),
                        List.of(Rule.WEAK_NIL_AFTER_DEALLOC));
    }

    @Test
    void aRaceIsNotExplainedByALaterFailureThatNeedsNoThreads() {
        assertThat(causes(HOLD + "; parallel { thread { push p; getAssociated a k; pop p }; thread { retain a } }"))
                .containsExactly(List.of(Rule.ASSOC_HOLDS));
    }

    @Test
    void aHigherLevelLeadsIfItNeedsOnlyOneMoreStep() {
        Failure late = new Defect(Rule.LIFE_NOT_EARLY, Op.RELEASE, Set.of())
                .in(TraceParser.parse("alloc a"))
                .orElseThrow();
        Defect borrow = new Defect(Rule.COUNT_BORROW, Op.RELEASE, Set.of());
        Failure exact = borrow.in(TraceParser.parse("alloc a; release a")).orElseThrow();
        Failure wordy =
                borrow.in(TraceParser.parse("alloc a; retain a; release a")).orElseThrow();

        assertThat(Cause.of(List.of(late, exact))).isEqualTo(new Cause(exact, List.of(late), false));
        assertThat(Cause.of(List.of(late, wordy)).lead()).isEqualTo(late);
    }

    @Test
    void aKnownFailureCoversOneThatGoesWrongAtTheSamePlace() {
        String simplest = "alloc a; initWeak w a; onDealloc a { loadWeakRetained w }";
        assertThat(findings(List.of(simplest), COPY).anyNew()).isFalse();
        assertThat(findings(List.of(), COPY).anyNew()).isTrue();
    }

    @Test
    void aKnownFailureDoesNotCoverOneThatOnlyNeedsItsSteps() {
        String get = HOLD + "; onDealloc a { getAssociated a k }";
        assertThat(causes(get)).containsExactly(List.of(Rule.RUN_NO_HANG, Rule.ASSOC_VALUE));
        assertThat(findings(List.of(HOLD), get).anyNew()).isTrue();
    }

    @Test
    void aRunThatStopsDuringADiagnosisStillHasTheFailureUnlessItMightBeKnown() {
        Findings alone = findings(List.of());
        alone.expect(failure(COPY));
        assertThat(alone.causes()).containsExactly(new Cause(failure(COPY), List.of(), false));

        Findings withBaseline = findings(List.of(LOAD));
        withBaseline.expect(failure(COPY));
        assertThat(withBaseline.causes()).isEmpty();
    }

    @Test
    void aKnownFailureDoesNotCoverItsOwnParts() {
        assertThat(findings(List.of(COPY), COPY, LOAD).anyNew()).isTrue();
    }

    private static Failure crash(String trace) {
        return new Defect(Rule.RUN_NO_CRASH, Op.RELEASE, Set.of())
                .in(TraceParser.parse(trace).numbered())
                .orElseThrow();
    }

    @Test
    void anEntryDoesNotCoverAFailureThatTakesFarFewerCalls() {
        KnownFailures known = new KnownFailures(List.of(listed(crash("alloc a; retain a x4096"))));

        assertThat(known.covers(crash("alloc a; retain a x4000"))).isTrue();
        assertThat(known.covers(crash("alloc a; retain a x2"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alloc a %s                            | raw    | destructor
            alloc a %s                            | raw    | ''
            alloc a; setClass a %s                | custom | custom raw
            alloc a; setAssociated a k a %s       | retain | copy
            alloc a ivars; setProperty a nil %s   | retain | retainNonatomic
            alloc a ivars; setIvar a %s a         | strong | weak
            alloc a; setAssociated a %s a assign  | k      | null
            alloc a; release a; %s release a      | ''     | misuse
            """)
    void failuresThatDifferOnlyInAModifierAreToldApart(String trace, String word, String otherWord) {
        Failure one = crash(trace.formatted(word));
        Failure other = crash(trace.formatted(otherWord));
        assertThat(one.id()).isEqualTo(other.id());
        assertThat(new KnownFailures(List.of(listed(one))).covers(other)).isFalse();
        assertThat(new KnownFailures(List.of(listed(other))).covers(one)).isFalse();
        assertThat(SameCause.mayContain(one, List.of(Signature.of(other)))
                        && SameCause.mayContain(other, List.of(Signature.of(one))))
                .isFalse();

        List<Failure> reported = report(List.of(), one, other);
        assertThat(reported).map(Failure::id).doesNotHaveDuplicates().hasSize(2).startsWith(one.id());
        assertThat(reported).allMatch(failure -> Failure.isIdOf(failure.id(), failure.trace()));

        // Another seed finds them in the other order.
        List<ListedFailure> baseline = reported.stream().map(CausesTest::listed).toList();
        assertThat(report(baseline, other, one))
                .containsExactlyInAnyOrderElementsOf(reported)
                .allMatch(new KnownFailures(baseline)::covers);
    }

    private static List<Failure> report(List<ListedFailure> baseline, Failure... failures) {
        Findings findings = new Findings(new KnownFailures(baseline));
        Stream.of(failures).forEach(failure -> findings.add(findings.named(failure), Optional.empty()));
        return findings.causes().stream()
                .flatMap(cause -> cause.failures().stream())
                .toList();
    }

    @Test
    void aRaceThatPassedItsReplayStillFailsIfAnotherScheduleBreaksIt() {
        Failure race = failure(RACE.formatted("loadWeakRetained w"));
        KnownFailures known = new KnownFailures(List.of(listed(race)));
        known.settle(listed(race), Fate.NO_LONGER_FAILS, KnownFailures.Cover.ITS_TRACE);
        Failure longer = (Failure) judge(TraceParser.parse("alloc b; " + RACE.formatted("loadWeakRetained w")));
        assertThat(known.covers(longer)).isFalse();

        Findings findings = new Findings(known);
        findings.add(
                new Failure(
                        race.trace().withSchedule("switches 2"), race.violation(), race.history(), race.exploration()),
                Optional.empty());

        assertThat(findings.anyNew()).isFalse();
        assertThat(known.fates()).containsEntry(listed(race), Fate.STILL_FAILS);
    }

    private static Failure located(Rule rule, String trace, CallStack.Role role, int line) {
        Failure failure = new Defect(rule, Op.RELEASE, Set.of())
                .in(TraceParser.parse(trace).numbered())
                .orElseThrow();
        return new Failure(
                failure.trace(),
                failure.violation(),
                failure.history(),
                Exploration.of(1)
                        .withStacks(List.of(new CallStack(role, 1, List.of(new CallStack.Frame("f", "f.c", line))))));
    }

    private static int countCauses(Failure... failures) {
        Findings findings = new Findings(new KnownFailures(List.of()));
        Stream.of(failures).forEach(failure -> findings.add(failure, Optional.empty()));
        return findings.causes().size();
    }

    @Test
    void racesThatNeedAPauseAtTheSameLineAreOneCause() {
        Failure load = located(Rule.RACE_LINEARIZABLE, RACE.formatted("loadWeakRetained w"), CallStack.Role.PAUSED, 7);
        assertThat(countCauses(
                        load, located(Rule.LIFE_ONCE, RACE.formatted("storeWeak w nil"), CallStack.Role.PAUSED, 7)))
                .isOne();
        assertThat(countCauses(
                        load, located(Rule.LIFE_ONCE, RACE.formatted("storeWeak w nil"), CallStack.Role.PAUSED, 8)))
                .isEqualTo(2);
    }

    @Test
    void aHangIsNotListedUnderALeakOrUnderAHangElsewhere() {
        Failure hang = located(Rule.RUN_NO_HANG, HOLD + "; alloc c; release a", CallStack.Role.WAITS, 7);
        Function<Failure, Optional<Diagnosis>> under =
                part -> Diagnosis.of(hang, trace -> part, failure -> false, UnaryOperator.identity());
        assertThat(under.apply(located(Rule.MEMORY_NO_LEAK, "alloc a", CallStack.Role.LEAKED, 7)))
                .isEmpty();
        assertThat(under.apply(located(Rule.RUN_NO_HANG, "alloc a", CallStack.Role.WAITS, 8)))
                .isEmpty();
        assertThat(under.apply(located(Rule.RUN_NO_HANG, "alloc a", CallStack.Role.WAITS, 7)))
                .isPresent();
    }
}
