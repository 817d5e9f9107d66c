package dev.arccheck.kit.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.generate.Exhaustive;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.runner.Result.RuleStatus;
import dev.arccheck.kit.internal.runner.Result.Status;
import dev.arccheck.kit.internal.triage.Fate;
import dev.arccheck.kit.internal.triage.ListedFailure;
import dev.arccheck.kit.internal.worker.Replayed;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that could easily come to the wrong verdict. */
class VerdictTest {

    private static Result check(TargetSpec spec, Earlier earlier, Source... sources) {
        return Check.run(spec, Options.defaults(), earlier, List.of(sources));
    }

    private static List<ListedFailure> baseline(Result result) {
        return result.failures().stream()
                .map(failure -> new ListedFailure(failure.id(), failure.trace()))
                .toList();
    }

    private static Source climbTo(long count) {
        return new Given(List.of(
                "alloc a; retain a x" + count + " | alloc a; push p; retainAutorelease a x" + count + "; release a"));
    }

    @Test
    void aBaselineCoversItsOwnDefectAndNotAWorseOne() {
        Earlier known = Earlier.knowing(baseline(check(PoolTargets.saturatingAt(4096), Earlier.NONE, climbTo(5000))));
        Result worse = check(PoolTargets.saturatingAt(2), known, climbTo(5000));

        assertThat(check(PoolTargets.saturatingAt(4096), known, climbTo(9000)).status())
                .isEqualTo(Status.CONFORMS);
        assertThat(worse.status()).isEqualTo(Status.BROKEN);
        assertThat(worse.failures()).noneMatch(worse::isKnown);
        assertThat(check(PoolTargets.saturatingAt(4095), known, new Given(List.of("alloc a")))
                        .status())
                .as("a little worse, and out of the search's reach")
                .isEqualTo(Status.BROKEN);

        Earlier both = Earlier.knowing(
                Stream.concat(known.known().stream(), baseline(worse).stream()).toList());
        assertThat(check(PoolTargets.saturatingAt(2), both, climbTo(5000)).status())
                .isEqualTo(Status.CONFORMS);
    }

    @Test
    void anEntryWhoseTracePassesCoversNothing() {
        Result before = check(PoolTargets.saturatingAt(9), Earlier.NONE, new Given(List.of("alloc a; retain a x20")));
        Result after = check(
                PoolTargets.saturatingAt(12),
                Earlier.knowing(baseline(before)),
                new Given(List.of("alloc a; retain a x20")));

        assertThat(after.failures())
                .map(Failure::id)
                .containsExactly(before.failures().get(0).id());
        assertThat(after.status()).isEqualTo(Status.BROKEN);
        assertThat(after.fates().values()).containsExactly(Fate.NO_LONGER_FAILS);
    }

    @Test
    void aRunSaysWhereItStoppedAndWhichEnginesRan() {
        Result result = Check.run(
                PoolTargets.saturatingAt(2),
                Options.defaults().only(Engine.SEQUENTIAL, Engine.EXHAUSTIVE).failingFast(),
                List.of(climbTo(9), new Given(Engine.EXHAUSTIVE, List.of("alloc a"))));

        assertThat(result.stoppedEarly()).isTrue();
        assertThat(result.enginesRun()).containsExactly(Engine.SEQUENTIAL);
        assertThat(Summary.of(result)).contains("not run        exhaustive, as the run stopped before its turn");
        assertThat(Summary.verdict(result)).contains("the run stopped at its first failure");
    }

    @Test
    void theSummarySaysWhyASequentialTraceOrASearchWasLeftOpen() {
        Result result = check(FiveRaces.SPEC, Earlier.NONE, new Given(List.of("alloc a | alloc b")), new Exhaustive());

        assertThat(result.stoppedEarly()).isFalse();
        assertThat(Summary.of(result))
                .containsPattern("\\d+ traces undecided \\(it is not one of the five\\)")
                .containsPattern(
                        "not complete: nothing was searched beyond .* undecided \\(it is not one of the five\\)");
    }

    @Test
    void everyUnrelatedRaceUnderOneRuleIsRecorded() {
        Result result = check(FiveRaces.SPEC, Earlier.NONE, new Given(Engine.CONCURRENT, FiveRaces.RACES));

        assertThat(result.failures()).extracting(Failure::rule).containsOnly(Rule.RUN_NO_CRASH);
        assertThat(result.causes()).hasSameSizeAs(FiveRaces.RACES);

        Earlier allButTheLast = Earlier.knowing(baseline(result).subList(0, FiveRaces.RACES.size() - 1));
        assertThat(check(FiveRaces.SPEC, allButTheLast, new Given(Engine.CONCURRENT, FiveRaces.RACES))
                        .status())
                .isEqualTo(Status.BROKEN);
    }

    @Test
    void aRunWhoseRacesAreUndecidedIsInconclusiveAndSaysWhy() {
        Result result = check(
                PoolTargets.withBackgroundThread(),
                Earlier.NONE,
                new Given(List.of("alloc a")),
                new Given(
                        Engine.CONCURRENT, List.of("alloc a; parallel { thread { retain a }; thread { retain a } }")));

        assertThat(result.status()).isEqualTo(Status.INCONCLUSIVE);
        assertThat(result.problems().get(0)).contains("1 race is undecided", "a thread of its own", "PoolTargets");
        assertThat(result.standing(Rule.RACE_LINEARIZABLE)).isEqualTo(RuleStatus.NOT_EXERCISED);
    }

    @Test
    void aRunThatCouldCheckNoMemoryOrdersIsInconclusive() {
        Trace race = TraceParser.parse("alloc a; parallel { thread { retain a x7 }; thread { retain a } }");
        Coverage coverage = new Coverage();
        try (Target undecided = FiveRaces.SPEC.open()) {
            new TraceChecker(undecided, Level.ARC, coverage)
                    .relax(ValidTrace.of(race), new StaleSearch(), StaleSearch.Budget.ALONE);
        }
        Gaps gaps = new Gaps();
        gaps.add(Engine.CONCURRENT, coverage, true);

        assertThat(coverage.notes())
                .containsOnlyKeys("not checked for memory orders, because it is not one of the five");
        assertThat(gaps.problems()).containsExactly("no race could be checked for memory orders");
    }

    @ParameterizedTest
    @CsvSource({"throws, RUN_NO_CRASH", "hangs, RUN_NO_HANG"})
    void aFailureThatDoesNotShowAgainIsKeptButIsNoFinding(String how, Rule rule, @TempDir Path folder) {
        Result result = check(
                PoolTargets.failingOnce(how, folder.resolve("failed")),
                Earlier.NONE,
                new Given(List.of("alloc a; retain a", "alloc b")));

        assertThat(result.status()).isEqualTo(Status.INCONCLUSIVE);
        assertThat(result.failures()).isEmpty();
        assertThat(result.unrepeatable())
                .singleElement()
                .returns(rule, Failure::rule)
                .extracting(Failure::trace)
                .hasToString("alloc a\nretain a\n");
        assertThat(result.problems()).singleElement().asString().contains("unrepeatable");
    }

    @Test
    void aReplayedRaceThatOutlastsItsTimeIsNoPass() {
        try (TraceWorker worker = new TraceWorker(PoolTargets.saturatingAt(9), null)) {
            Trace race = TraceParser.parse("alloc a; parallel { thread { retain a }; thread { retain a } }");

            assertThat(worker.replay(race, Duration.ZERO))
                    .isEqualTo(new Replayed(Verdict.Inconclusive.OUT_OF_TIME, 1, 0, true));
        }
    }
}
