package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.kit.internal.generate.race.Races;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The search, with no scenario handed to it, on the runtimes that the benchmarks use. */
class SearchTest {
    private static TargetSpec spec(int defect) {
        return spec("sharded-tables", defect);
    }

    private static TargetSpec spec(String runtime, int defect) {
        Path subject = Path.of(System.getProperty("arccheck.root"), "benchmarks", "subjects", runtime);
        return NativeTargets.adapter(
                "defect " + defect,
                subject.resolve("adapter.c"),
                List.of(
                        "-O2",
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-DDEFECT=" + defect,
                        subject.resolve("runtime.c").toString()));
    }

    /** They need two locks in opposite orders, an object's first association, a count to overflow, and an array to grow. */
    @ParameterizedTest
    @ValueSource(ints = {4, 7, 9, 15})
    void longRacesFindAPlantedRaceAndShrinkItToAFewStepsThatReplay(int defect) {
        TargetSpec spec = spec(defect);

        Result result =
                Check.run(spec, Options.defaults().only(Engine.CONCURRENT).failingFast(), List.of(Races.sampled()));

        assertThat(result.problems()).isEmpty();
        Failure failure = result.failures().get(0);
        assertThat(failure.trace().isConcurrent()).isTrue();
        assertThat(failure.trace().size()).as("%s", failure.trace()).isLessThanOrEqualTo(15);
        try (TraceWorker broken = new TraceWorker(spec, null);
                TraceWorker correct = new TraceWorker(spec(0), null)) {
            assertThat(broken.judge(failure.trace(), Sampling.SAVED)).isInstanceOf(Failure.class);
            assertThat(correct.judge(failure.trace(), Depth.QUICK)).isEqualTo(new Verdict.Passed());
        }
    }

    @Test
    void aRaceAtTheOneCountThatOverflowsIsFound() {
        Result result = Check.run(
                spec("inflating-header", 16),
                Options.defaults().only(Engine.CONCURRENT).failingFast(),
                List.of(Races.atBoundaries()));

        assertThat(result.failures())
                .singleElement()
                .extracting(Failure::trace)
                .asString()
                .contains("retain a x1022\nparallel");
    }

    @Test
    void theCorrectRuntimePassesAndASeedFixesTheSamples() {
        TargetSpec spec = spec(0);
        Options options = Options.defaults().only(Engine.CONCURRENT).sharded(new Shard(1, 26));

        Result first = Check.run(spec, options, List.of(Races.sampled()));
        Result second = Check.run(spec, options, List.of(Races.sampled()));

        assertThat(first.status()).isEqualTo(Result.Status.CONFORMS);
        assertThat(List.of(Count.SAMPLED, Count.SAMPLES, Count.SCREENED))
                .allSatisfy(count -> assertThat(first.coverage().of(count))
                        .isGreaterThan(100)
                        .isEqualTo(second.coverage().of(count)));
    }

    /** A thread that waits for a spin lock comes to the same places again, which a schedule has to tell apart. */
    @ParameterizedTest
    @ValueSource(strings = {"MUTEX", "YIELD"})
    void aSampleIsRepeatedExactlyFromItsSchedule(String lock) {
        try (Target target = Libraries.mock("NONE", lock)) {
            RaceGenerator.longRaces(target.descriptor(), 1).limit(40).forEach(race -> {
                List<List<Event>> histories = new ArrayList<>();
                Exploration sampled = target.run(
                        Program.of(race, target.descriptor()),
                        Sampling.USUAL,
                        history -> histories.add(history) && histories.size() < 3);
                List<Event> last = histories.get(histories.size() - 1);

                target.run(
                        Program.of(race.trace().withSchedule(sampled.schedule()), target.descriptor()),
                        Sampling.SAVED,
                        histories::add);

                assertThat(histories).hasSize(4).last().isEqualTo(last);
            });
        }
    }

    /** Each pause is made again each time that the other thread waits, so a lock's holder is held back for a long time. */
    @Test
    void aScheduleThatHoldsAThreadBackIsNoHang() {
        try (Target target = Libraries.mock("NONE", "MUTEX")) {
            Trace race = TraceParser.parse(
                    "alloc a; initWeak w a; parallel { thread { storeWeak w nil }; thread { storeWeak w a } }");
            List<Integer> pauses = new ArrayList<>();
            for (int wanted = 1;
                    wanted <= Runs.of(target, race.toString()).histories().size();
                    wanted++) {
                int[] left = {wanted};
                Schedule once = Schedule.parse(
                                target.run(Program.of(race, target.descriptor()), Depth.QUICK, history -> --left[0] > 0)
                                        .schedule())
                        .orElseThrow();
                Schedule often = once.with(once.departures().stream()
                        .flatMap(one -> Collections.nCopies(one.at().isPreemption() ? 1_010 : 1, one).stream())
                        .toList());
                Exploration run = target.run(
                        Program.of(race.withSchedule(often.words()), target.descriptor()), Sampling.SAVED, history -> {
                            assertThat(history).endsWith(Event.End.COMPLETED);
                            return false;
                        });
                pauses.add(run.switches().size());
            }
            assertThat(pauses).anyMatch(count -> count > 1_000);
        }
    }

    @Test
    void aLoadThatIsGivenBackCanBeTheLastReference() {
        try (Target target = Libraries.mock("NONE")) {
            Runs runs = Runs.of(
                    target,
                    "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w; releaseLoaded } }");

            assertThat(runs.broken()).isEmpty();
            assertThat(runs.histories())
                    .anyMatch(history -> history.contains(new Event.Enter(2, Callback.DEALLOC, "a")))
                    .noneMatch(history -> history.contains(new Event.Enter(0, Callback.DEALLOC, "a")));
        }
    }
}
