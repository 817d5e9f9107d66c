package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Correct runtimes that go past a limit of the driver. They must neither fail nor pass. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "the scheduler needs Linux on x86-64")
class GapsTest {
    /** Ends in the call where the mock has its habits. */
    private static final String HABIT =
            "push p; retainAutoreleaseReturnValue a; retainAutoreleasedReturnValue a; pop p";

    private static final String SEQUENCE = "alloc a; " + HABIT;
    private static final String RACE = "alloc a; parallel { thread { " + HABIT + " }; thread { retain a } }";

    private static void assertUndecided(String habit, String trace, String reason) {
        try (Target target = Libraries.withHabit(habit)) {
            assertThatThrownBy(() -> Runs.of(target, trace))
                    .isInstanceOf(Undecided.class)
                    .hasMessageContaining(reason);
            assertThat(Runs.of(target, "alloc a").broken()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LOOPS_LONG, goes round too often",
        "RUNS_LONG, too often",
        "CHANGES_PATH, never reached a planned switch",
        "LOADS_LIBRARY, loads a library",
        "STARTS_THREAD, a thread of its own",
        "STARTS_THREAD_AT_LOAD, a thread of its own"
    })
    void aSearchThatLeavesOutSchedulesIsUndecided(String habit, String reason) {
        assertUndecided(habit, RACE, reason);
    }

    @ParameterizedTest
    @CsvSource({
        "AWAITS_THREAD, a thread of its own",
        "FREES_ON_THREAD, a thread of its own",
        "ALLOCATES_HUGE_BLOCK, the driver's heap",
        "FILLS_HEAP, the driver's heap"
    })
    void aHangLeakOrCrashThatTheDriverCausesIsUndecided(String habit, String reason) {
        assertUndecided(habit, SEQUENCE, reason);
    }

    @Test
    void aFailureIsStillFoundInASearchWithAGap() {
        try (Target target = Libraries.mock("RETAINS_UNATOMICALLY", "MUTEX", "-DHABIT=STARTS_THREAD_AT_LOAD")) {
            assertThat(Runs.of(target, RACE).broken()).isPresent();
        }
    }

    @Test
    void aYieldInEachOfManyCallsIsNoDeadlock() {
        try (Target target = Libraries.withHabit("YIELDS_IN_RETAIN")) {
            assertThat(Runs.of(target, "alloc a; retain a x2000").broken()).isEmpty();
        }
    }

    @Test
    void aRunThatIsTerminatedIsNoFinding() {
        try (Target target = Libraries.withHabit("IS_TERMINATED")) {
            assertThatThrownBy(() -> Runs.of(target, SEQUENCE))
                    .isInstanceOf(ToolException.class)
                    .hasMessageContaining("killed from outside");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"READS_LEFTOVERS", "BLOCKS_SIGNALS"})
    void neitherSignalsNorWhatIsLeftOnTheStackChangeARun(String habit) {
        try (Target target = Libraries.withHabit(habit)) {
            assertThat(Runs.of(target, RACE).broken()).isEmpty();
        }
    }
}
