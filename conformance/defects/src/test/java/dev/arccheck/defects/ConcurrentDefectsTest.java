package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmRaces;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.race.Races;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each concurrent defect has a scenario in {@code races/}. */
class ConcurrentDefectsTest {
    private static final List<Defect> DEFECTS = Defect.in(Path.of("target", "defects")).stream()
            .filter(Defect::concurrent)
            .toList();

    static Stream<Named<Defect>> defects() {
        return DEFECTS.stream().map(defect -> Named.of(defect.name(), defect));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("defects")
    void theExplorerFindsItInTheStoredScenarioWhichTheReferencePasses(Defect defect) throws Exception {
        assertBreaksItsRule(defect, new JvmTarget(RenamedDefects.provider(defect)));
        assertThat(judge(new JvmTarget(new ReferenceProvider(defect.profile())), defect))
                .isEqualTo(new Verdict.Passed());
    }

    /** Lincheck does not follow memory orders. */
    static Stream<Named<Defect>> races() {
        return defects().filter(defect -> defect.getPayload().kind() != Defect.Kind.ORDER);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("races")
    void soDoesLincheck(Defect defect) throws Exception {
        assertBreaksItsRule(defect, new JvmTarget(RenamedDefects.provider(defect), copy -> {
            throw new IllegalArgumentException("Lincheck takes a provider that the explorer cannot copy");
        }));
    }

    private static void assertBreaksItsRule(Defect defect, Target target) {
        assertThat(judge(target, defect))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.rule()).isEqualTo(Headers.breaks(defect)));
    }

    /** Only those races of a default check that ask for a second opinion. */
    private static final class SecondOpinions implements Source {
        @Override
        public Engine engine() {
            return Engine.CONCURRENT;
        }

        @Override
        public List<Batch> standard(RunSetup setup) {
            return new Races()
                    .standard(setup).stream()
                            .filter(batch -> batch instanceof Replay replay
                                    && replay.traces().stream()
                                            .allMatch(trace -> trace.equals(trace.withSchedule(JvmRaces.LINCHECK))))
                            .toList();
        }

        @Override
        public Stream<Batch> deeper(RunSetup setup) {
            return Stream.empty();
        }
    }

    /** A check passes even if Lincheck fails to run, and then only its notes tell. */
    @Test
    void lincheckSearchesTheReferenceInADefaultCheck() {
        Result result = Check.run(
                reference(new ReferenceProvider().claim().profile()),
                Options.defaults().only(Engine.CONCURRENT),
                List.of(new SecondOpinions()));

        assertThat(result.failures()).isEmpty();
        assertThat(result.problems()).isEmpty();
        assertThat(result.coverage().notes()).isEqualTo(Map.of("also searched by Lincheck", 5L));
    }

    /** A sample of what the deep profile tries in full. */
    @ParameterizedTest
    @ValueSource(strings = {"h1-borrow-overwrites-counts", "load-without-lock", "store-without-recheck"})
    void longRacesFindItWithNoScenarioAndShrinkIt(String name) {
        Defect defect = DEFECTS.stream()
                .filter(one -> one.name().equals(name))
                .findFirst()
                .orElseThrow();

        Result result = Check.run(
                spec(defect), Options.defaults().only(Engine.CONCURRENT).failingFast(), List.of(Races.sampled()));

        assertThat(result.problems()).isEmpty();
        assertThat(result.failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.trace().size())
                        .as("%s", failure.trace())
                        .isLessThanOrEqualTo(15));
    }

    private static Verdict judge(Target target, Defect defect) {
        try (target) {
            return new TraceChecker(target, target.descriptor().level(), new Coverage())
                    .judge(scenario(defect), Depth.QUICK);
        }
    }

    @TestFactory
    @EnabledIfSystemProperty(named = "arccheck.deep", matches = "true", disabledReason = "run with -Pdeep")
    Stream<DynamicTest> aDefaultCheckFindsItAndShrinksIt() {
        return DynamicTest.stream(DEFECTS.stream(), Defect::name, defect -> {
            Result result = Check.run(
                    spec(defect), Options.defaults().only(Engine.CONCURRENT).failingFast(), List.of(new Races()));

            assertThat(result.problems()).isEmpty();
            assertThat(result.failures()).isNotEmpty();
            Trace trace = result.failures().get(0).trace();
            assertThat(trace.size()).as("%s", trace).isLessThanOrEqualTo(10);
            // A missing order needs only one call in a thread, since the clean-up is the other side.
            assertThat(trace.threads().stream().flatMap(List::stream))
                    .as("%s", trace)
                    .hasSizeBetween(defect.kind() == Defect.Kind.ORDER ? 1 : 2, 5);
            try (TraceWorker worker = new TraceWorker(reference(defect.profile()), null)) {
                assertThat(worker.replay(trace, null).verdict()).isEqualTo(new Verdict.Passed());
            }
        });
    }

    private static TargetSpec spec(Defect defect) {
        return ServiceTargets.spec(defect.name(), List.of(defect.jar()), defect.profile());
    }

    private static TargetSpec reference(Profile profile) {
        return ServiceTargets.spec("reference", List.of(Resources.origin(ReferenceProvider.class)), profile);
    }

    private static Trace scenario(Defect defect) {
        try {
            return TraceParser.parse(Files.readString(Path.of("races", defect.name() + ".trace")))
                    .numbered();
        } catch (IOException e) {
            throw new AssertionError(defect.name() + " needs a scenario", e);
        }
    }
}
