package dev.arccheck.kit.internal.generate.race;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GeneratedRacesTest {
    private static final Descriptor TARGET =
            new Descriptor("complete", Claim.layout(Profile.parse("779.1:x86_64")), EnumSet.allOf(Capability.class));
    private static final List<Trace> RACES =
            new GeneratedRaces(1, 1_000).traces(TARGET).toList();

    @Test
    void theyFollowTheSeed() {
        assertThat(new GeneratedRaces(1, 5).traces(TARGET)).isEqualTo(RACES.subList(0, 5));
        assertThat(new GeneratedRaces(2, 5).traces(TARGET).toList()).isNotEqualTo(RACES.subList(0, 5));
    }

    @Test
    void eachIsValidAndReadsBackAsItWasWritten() {
        assertThat(RACES).allSatisfy(race -> {
            assertThat(TARGET.runnable(race)).isPresent();
            assertThat(race.numbered()).hasToString(race.toString());
        });
    }

    @Test
    void everyOperationAndPolicyThatAThreadCanHoldTakesPart() {
        List<Step.Call> calls = RACES.stream()
                .flatMap(race -> threads(race).stream())
                .flatMap(thread -> Names.calls(thread).stream())
                .toList();
        assertThat(calls.stream().map(Step.Call::op)).containsAll(Rivals.operations(TARGET));
        assertThat(calls.stream().filter(call -> call.op() == Op.SET_ASSOCIATED).map(Step.Call::policy))
                .contains(Policy.values());
    }

    @Test
    void someHaveThreeUnlikeThreadsSomeAHookAndSomeAStranger() {
        assertThat(RACES)
                .anyMatch(race -> Set.copyOf(threads(race)).size() == 3)
                .anyMatch(race -> race.steps().stream().anyMatch(Step.Hook.class::isInstance))
                .anyMatch(race -> threads(race).toString().contains(Draft.STRANGER));
    }

    private static List<List<Step>> threads(Trace race) {
        return race.steps().stream()
                .filter(Step.Parallel.class::isInstance)
                .findFirst()
                .orElseThrow()
                .blocks();
    }
}
