package dev.arccheck.kit.internal.generate.race;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchLog;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RaceGeneratorTest {
    private static final Descriptor TARGET =
            new Descriptor("complete", Claim.layout(Profile.parse("779.1:x86_64")), EnumSet.allOf(Capability.class));
    private static final List<Trace> LONG = traces(RaceGenerator.longRaces(TARGET, 1), 600);
    private static final List<Trace> SHORT = traces(RaceGenerator.shortRaces(TARGET, 1), 300);

    private static List<Trace> traces(Stream<ValidTrace> races, int count) {
        return races.limit(count).map(ValidTrace::trace).toList();
    }

    private static Stream<Step.Call> racingCalls(List<Trace> races) {
        return races.stream()
                .flatMap(race -> race.threads().stream())
                .flatMap(List::stream)
                .filter(Step.Call.class::isInstance)
                .map(Step.Call.class::cast);
    }

    @Test
    void theyFollowTheSeed() {
        assertThat(traces(RaceGenerator.longRaces(TARGET, 1), 5))
                .isEqualTo(LONG.subList(0, 5))
                .isNotEqualTo(traces(RaceGenerator.longRaces(TARGET, 2), 5));
    }

    @Test
    void eachReadsBackAsItWasWritten() {
        assertThat(Stream.concat(SHORT.stream(), LONG.stream().limit(50)))
                .allSatisfy(race -> assertThat(race.numbered()).hasToString(race.toString()));
    }

    @Test
    void everyOperationAndPolicyThatAThreadCanHoldTakesPart() {
        Set<Op> outsideThreads = EnumSet.of(
                Op.TAGGED,
                Op.LITERAL,
                Op.CLASS_OBJECT,
                Op.STACK_BLOCK,
                Op.GLOBAL_BLOCK,
                Op.BYREF,
                Op.PRESET_COUNT,
                Op.PRESET_COUNT_FROM_ABOVE,
                Op.PEEK_WEAK,
                Op.OVERWRITE_WEAK,
                Op.EXIT_THREAD,
                Op.COLLECT,
                Op.EXPECT);

        assertThat(racingCalls(LONG).map(Step.Call::op).collect(toSet()))
                .isEqualTo(EnumSet.complementOf(EnumSet.copyOf(outsideThreads)));
        assertThat(racingCalls(LONG)
                        .filter(call -> call.op() == Op.SET_ASSOCIATED)
                        .map(Step.Call::policy)
                        .distinct())
                .containsOnly(Policy.values());
    }

    @Test
    void theyRangeOverThreadsLengthsAndCallbacks() {
        assertThat(LONG.stream().map(race -> race.threads().size()).distinct()).containsOnly(2, 3, 4);
        assertThat(LONG.stream().map(Trace::callsInThreads))
                .anyMatch(calls -> calls < 40)
                .anyMatch(calls -> calls > 2_000);
        assertThat(LONG.stream().flatMap(race -> Failure.kinds(race).stream()).distinct())
                .contains("onDealloc", "onInitialize");
        assertThat(SHORT.stream().map(Trace::callsInThreads)).allMatch(calls -> calls <= 10);
    }

    @Test
    void aRunnerThatClaimsOnlyThreadsGetsShortRacesOfTheCore() {
        Descriptor core = new Descriptor("core", Claim.arc(), Set.of(Capability.THREADS));
        List<Batch> batches =
                Races.unwritten().standard(new RunSetup(ServiceTargets.spec("core", List.of(), null), core, 1));
        List<Trace> races = new BatchLog(core, race -> new Verdict.Passed(), batches.subList(0, 3)).traces;

        assertThat(races).hasSize(300).allMatch(race -> race.callsInThreads() <= Limits.SHORT_THREAD_STEPS);
        assertThat(races.stream().flatMap(race -> Failure.kinds(race).stream()).distinct())
                .containsOnly("alloc", "retain", "release", "parallel", "onDealloc");
    }

    @ParameterizedTest
    @CsvSource({
        "779.1:x86_64, retain a x255, release a x128",
        "951.1:x86_64, retain a x254, release a x128",
        "951.1:tiny, retain a x2, release a x2",
        "779.1:arm64, presetCount a 524288, presetCountFromAbove a 262145"
    })
    void lincheckStartsOneStepShortOfEachBoundary(String profile, String toOverflow, String toBorrow) {
        List<Trace> races = CountRaces.forLincheck(
                new Descriptor("complete", Claim.layout(Profile.parse(profile)), EnumSet.allOf(Capability.class)));

        assertThat(races).hasSize(5);
        assertThat(races.get(0).toString()).contains(toOverflow + "\nparallel");
        assertThat(races.get(2).toString()).contains(toBorrow + "\nparallel");
    }
}
