package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The driver gives the same histories, failing ones included, as one that switches at every point. That one also
 * forks for each run.
 */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "the scheduler needs Linux on x86-64")
class PruningTest {

    private static final String SET_UP = "alloc a; alloc b; alloc c; initWeak w a; ";

    private static List<List<Event>> histories(Target target, String trace, Effort effort) {
        List<List<Event>> histories = new ArrayList<>();
        try {
            target.run(Runs.program(target, trace), effort, histories::add);
        } catch (Undecided e) {
            // A check stops at a crash. This search goes on, and cannot trace that run to its end.
            assertThat(histories)
                    .anyMatch(history -> Runs.judge(target, history).isPresent());
        }
        return histories;
    }

    /** Each race is its threads' steps, with a bar between threads. */
    private static void assertNothingIsLost(Path library, Effort effort, String... races) {
        try (Target pruned = Libraries.open(library);
                Target unpruned = LibraryFactory.open(Libraries.plainDriver(), library)) {
            int saved = 0;
            for (String race : races) {
                String trace = SET_UP + "parallel { thread { " + race.replace("|", "}; thread {") + " } }";
                List<List<Event>> some = histories(pruned, trace, effort);
                List<List<Event>> all = histories(unpruned, trace, effort);

                assertThat(new HashSet<>(some)).as(race).isEqualTo(new HashSet<>(all));
                saved += all.size() - some.size();
            }
            assertThat(saved).as("schedules saved").isPositive();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, MUTEX, -O0",
        "NONE, FUTEX, -O3",
        "LOADS_WITHOUT_LOCK, MUTEX, -O2",
        "RETAINS_UNATOMICALLY, YIELD, -Os"
    })
    void withOneSwitch(String fault, String lock, String optimization) {
        assertNothingIsLost(
                Libraries.build(fault, lock, optimization),
                Depth.QUICK,
                "release a | loadWeakRetained w",
                "retain a; release a | retain a",
                "storeWeak w b | copyWeak x w",
                "alloc d; release d | initWeak x b",
                "setAssociated a k b retain | setAssociated a k c copy",
                "onDealloc b { loadWeakRetained w }; release b | release a",
                "retain a | retain a | loadWeakRetained w");
    }

    @ParameterizedTest
    @CsvSource({"NONE, MUTEX", "LOADS_WITHOUT_LOCK, YIELD", "RETAINS_BADLY_WHEN_OVERTAKEN, MUTEX"})
    void withTwoSwitches(String fault, String lock) {
        assertNothingIsLost(
                Libraries.build(fault, lock),
                Depth.DEEP,
                "retain a | retain a",
                "storeWeak w nil | loadWeakRetained w",
                "retain a | retain a | retain b");
    }

    @Test
    void withAFinalReleaseAndTwoSwitches() {
        assertNothingIsLost(
                Libraries.build("LOADS_WITHOUT_LOCK", "MUTEX"), Depth.DEEP, "release a | loadWeakRetained w");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MEMCPY", "BCOPY", "MOVSQ"})
    void withAccessesThatAreNotDecoded(String means) {
        assertNothingIsLost(
                Libraries.build("RETAINS_THROUGH_" + means, "MUTEX"),
                Depth.QUICK,
                "retain a | retain a",
                "retain a | initWeak x b");
    }

    @Test
    void withABulkStep() {
        assertNothingIsLost(
                Libraries.build("RETAINS_UNATOMICALLY", "MUTEX"), Depth.QUICK, "retain a x30 | retain b; retain a");
    }
}
