package dev.arccheck.kit.internal.generate.race;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenariosTest {
    private static Descriptor complete(String profile) {
        return new Descriptor("complete", Claim.layout(Profile.parse(profile)), EnumSet.allOf(Capability.class));
    }

    @ParameterizedTest
    @CsvSource({
        "779.1:x86_64, FULL, retain a x255;",
        "779.1:x86_64, EMPTY, retain a x256;release a x128;",
        "951.1:x86_64, FULL, retain a x254;",
        "951.1:x86_64, EMPTY, retain a x255;release a x128;",
        "951.1:tiny, FULL, retain a x2;",
        "779.1:arm64, FULL, presetCount a 524288",
        "779.1:arm64, EMPTY, presetCountFromAbove a 262145"
    })
    void setUpStopsOneStepShortOfTheBoundary(String profile, StartCount count, String steps) {
        assertThat(count.reach(complete(profile), 1)).isEqualTo(steps);
    }

    @Test
    void noStartOrActIsLostToTheRulesOfOwnership() {
        for (SharedState conflict : SharedState.ALL) {
            assertThat(conflict.starts())
                    .allMatch(start -> conflict.actions().stream().anyMatch(action -> runs(conflict, start, action)));
            assertThat(conflict.actions())
                    .allMatch(action -> conflict.starts().stream().anyMatch(start -> runs(conflict, start, action)));
        }
    }

    private static boolean runs(SharedState conflict, StartState start, ThreadAction action) {
        return conflict.actions().stream()
                .anyMatch(other -> Scenario.of(start, action, other)
                        .on(complete("951.1:tiny"))
                        .isPresent());
    }

    @Test
    void aRuntimeWithOnlyTheCoreGetsOnlyRetainsAndReleases() {
        Descriptor core = new Descriptor("core", Claim.arc(), Set.of(Capability.THREADS));
        List<Trace> traces = Stream.concat(Scenarios.crossings(core).stream(), new GeneratedRaces(1, 50).traces(core))
                .toList();

        assertThat(traces).allMatch(Trace::isConcurrent);
        assertThat(traces.stream()
                        .flatMap(trace -> trace.allSteps().stream())
                        .filter(Step.Call.class::isInstance)
                        .map(step -> ((Step.Call) step).op().toString()))
                .containsOnly("alloc", "retain", "release");
    }
}
