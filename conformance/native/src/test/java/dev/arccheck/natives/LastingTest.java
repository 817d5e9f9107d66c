package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.rule.Rule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An adapter with dead objects, hooks for its threads, and deallocs that wait. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class LastingTest {
    private static Target open(String fault) {
        return Libraries.adapter(Libraries.resource("lasting.c"), "-DFAULT=" + fault);
    }

    @Test
    void aCorrectOnePasses() {
        try (Target target = open("NONE")) {
            assertThat(Runs.brokenByGeneration(target, 150)).isEmpty();
            assertThat(Runs.firstFailedRace(target, 100)).isEmpty();
        }
    }

    @Test
    void aLongEndOfAThreadLeavesTheRaceDecided() {
        try (Target target = open("ENDS_SLOWLY")) {
            Runs runs = Runs.of(target, "alloc a; parallel { thread { retain a }; thread { retain a } }");

            assertThat(runs.broken()).isEmpty();
            assertThat(runs.histories()).hasSizeGreaterThan(4);
        }
    }

    @Test
    void aSurplusReleaseMustBeRefused() {
        try (Target target = open("RELEASES_THE_DEAD")) {
            assertThat(Runs.brokenByGeneration(target, 150)).containsExactly(Rule.DEAD_RELEASE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADDS_FIRST", "LOSES_A_RELEASE"})
    void aDefectOfThreadsIsFoundByRacesAlone(String fault) {
        try (Target target = open(fault)) {
            assertThat(Runs.brokenByGeneration(target, 50)).isEmpty();
            assertThat(Runs.firstFailedRace(target, 200)).isPresent();
        }
    }
}
