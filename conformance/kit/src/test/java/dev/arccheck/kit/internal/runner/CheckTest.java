package dev.arccheck.kit.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.runner.CounterTargets.Flaw;
import dev.arccheck.kit.internal.runner.Result.RuleStatus;
import dev.arccheck.kit.internal.runner.Result.Status;
import dev.arccheck.kit.internal.triage.ListedFailure;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs, in real workers. */
class CheckTest {
    private static final Options SEQUENTIAL = Options.defaults().only(Engine.SEQUENTIAL);

    private static Result check(Flaw flaw, Options options, String... batches) {
        return Check.run(CounterTargets.with(flaw), options, List.of(new Given(List.of(batches))));
    }

    @Test
    void whatATargetLacksIsNeverPassed() {
        Result result = check(Flaw.PRINTS, SEQUENTIAL, "alloc a; retain a x2 | alloc a; initWeak w a");
        assertThat(result.status()).isEqualTo(Status.CONFORMS);
        assertThat(result.coverage().of(Count.UNSUPPORTED)).isEqualTo(1);
        assertThat(result.standing(Rule.LIFE_NOT_LATE)).isEqualTo(RuleStatus.PASSED);
        assertThat(result.standing(Rule.WEAK_LOAD)).isEqualTo(RuleStatus.UNSUPPORTED);
        assertThat(result.standing(Rule.COUNT_BORROW)).isEqualTo(RuleStatus.UNSUPPORTED);
        assertThat(result.standing(Rule.TRACE_EXPECTATION)).isEqualTo(RuleStatus.NOT_EXERCISED);
    }

    @Test
    void everySourceHasATurnHoweverShortTheTime() {
        List<Source> sources =
                List.of(new Given(List.of("alloc a")), new Given(List.of("alloc a; retain a; release a")));
        Result result = Check.run(CounterTargets.with(Flaw.NONE), SEQUENTIAL.lasting(Duration.ofMillis(1)), sources);
        assertThat(result.coverage().of(Count.TRACES)).isEqualTo(2);
    }

    @Test
    void aBrokenExpectationIsReportedInTheTraceThatItWasWrittenFor() {
        String text = "alloc a\nalloc b\nretain a\nrelease a\nexpect dead a\n";
        assertThat(check(Flaw.NONE, SEQUENTIAL, text).failures())
                .singleElement()
                .extracting(Failure::trace)
                .hasToString(text);
    }

    @Test
    void aRunThatJudgedNothingIsInconclusive() {
        assertThat(check(Flaw.NONE, SEQUENTIAL, "push p").status()).isEqualTo(Status.INCONCLUSIVE);
    }

    @Test
    void aRunThatOnlyReplayedItsBaselineIsInconclusive() {
        Trace leak = TraceParser.parse("alloc a; alloc b; alloc c");
        String id = check(Flaw.SPINS_AND_LEAKS, SEQUENTIAL, leak.toString())
                .failures()
                .get(0)
                .id();
        Result result = Check.run(
                CounterTargets.with(Flaw.SPINS_AND_LEAKS),
                SEQUENTIAL,
                Earlier.knowing(List.of(new ListedFailure(id, leak))),
                List.of());
        assertThat(result.failures()).hasSize(1);
        assertThat(result.status()).isEqualTo(Status.INCONCLUSIVE);
    }

    @Test
    void anEndlessLoopIsShrunkAndTheBatchGoesOn() {
        Result result =
                check(Flaw.SPINS_AND_LEAKS, SEQUENTIAL, "alloc b; retain b x4 | alloc a; alloc b; alloc c; release c");
        assertThat(result.failures()).extracting(Failure::rule).containsExactly(Rule.RUN_NO_HANG, Rule.LIFE_NOT_LATE);
        assertThat(result.failures().get(0).trace()).hasToString("alloc a\nretain a x2\n");
        assertThat(result.failures().get(0).violation().actual()).contains("Counter.misbehave");
    }

    @ParameterizedTest
    @CsvSource({"WAITS, RUN_NO_HANG", "EXITS, RUN_NO_CRASH"})
    void aCallThatNeverReturnsIsAFinding(Flaw flaw, Rule rule) {
        try (TraceWorker worker = new TraceWorker(CounterTargets.with(flaw), null)) {
            Failure failure = (Failure) worker.judge(TraceParser.parse("alloc a\nretain a x2\nrelease a"), Depth.QUICK);
            assertThat(failure.rule()).isEqualTo(rule);
            assertThat(failure.culprit().orElseThrow().line()).isEqualTo(2);
            assertThat(worker.judge(TraceParser.parse("alloc a"), Depth.QUICK)).isEqualTo(new Verdict.Passed());
        }
    }

    @Test
    void aWorkerThatVanishesIsNeitherAPassNorAFinding() {
        Result result = check(Flaw.HALTS, SEQUENTIAL, "alloc a; retain a x2");
        assertThat(result.status()).isEqualTo(Status.INCONCLUSIVE);
        assertThat(result.failures()).isEmpty();
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"RUNS_OUT_OF_MEMORY", "RUNS_OUT_OF_DIRECT_MEMORY"})
    void runningOutOfMemoryIsNamedAndIsNoFinding(Flaw flaw) {
        Result result = check(flaw, SEQUENTIAL, "alloc a; retain a x2");

        assertThat(result.status()).isEqualTo(Status.INCONCLUSIVE);
        assertThat(result.problems()).singleElement().asString().containsIgnoringCase("memory");
    }

    @Test
    void aMissingClassIsASetupError() {
        assertThatThrownBy(() -> check(Flaw.LACKS_A_CLASS, SEQUENTIAL, "alloc a; retain a x2"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("org/example/Gone");
    }

    @Test
    void aWorkerThatVanishesLeavesNoTemporaryFile(@TempDir Path folder) throws IOException {
        Path note = folder.resolve("note");
        Check.run(CounterTargets.littering(note), SEQUENTIAL, List.of(new Given(List.of("alloc a; retain a x2"))));
        assertThat(Path.of(Files.readString(note))).isAbsolute().doesNotExist();
    }

    @Test
    void aTargetThatCannotStartIsASetupError() {
        assertThatThrownBy(() -> check(Flaw.CANNOT_START, SEQUENTIAL))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no licence");
        assertThatThrownBy(() -> check(Flaw.NONE, SEQUENTIAL.at(Level.LAYOUT)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("only the arc level");
    }

    @Test
    void shardsSplitTheWorkWithoutOverlap() {
        List<Integer> all = new ArrayList<>();
        for (int index = 1; index <= 3; index++) {
            new Shard(index, 3).select(IntStream.range(0, 10).boxed()).forEachRemaining(all::add);
        }
        assertThat(all)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 10).boxed().toList());
    }
}
