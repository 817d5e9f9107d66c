package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that is reset in process gives what one in a new process does. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class IsolationTest {
    private static final String SEQUENCE = "alloc a; retain a x2";
    private static final String RACE = "alloc a; parallel { thread { retain a }; thread { retain a } }";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HAS_KERNEL_WRITE",
                "WRITES_FAR_PAST_OBJECT",
                "KEEPS_DESCRIPTOR",
                "KEEPS_MAPPING",
                "MARKS_DEEP_STACK",
                "MARKS_THREAD_STORAGE",
                "FILLS_MANY_PAGES",
                "INITIALIZES_ONCE"
            })
    void nothingThatOneRunDoesReachesTheNext(String quirk) {
        try (Target target = Libraries.counting(quirk)) {
            for (int round = 0; round < (quirk.equals("KEEPS_DESCRIPTOR") ? 12 : 2); round++) {
                assertThat(Runs.of(target, SEQUENCE).broken()).isEmpty();
            }
            if (!quirk.equals("FILLS_MANY_PAGES")) {
                assertThat(Runs.of(target, RACE).broken()).isEmpty();
            }
        }
    }

    @Test
    void twoThreadsThatInitializeAtOnceBothSeeItDone() {
        try (Target target = Libraries.counting("INITIALIZES_ONCE")) {
            assertThat(Runs.of(target, RACE.replace("alloc a", "alloc a; retain a"), Depth.DEEP)
                            .broken())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"SPINS_FOR_GOOD, run.no-hang", "RECURSES_FOR_GOOD, run.no-crash"})
    void aRunThatCannotEndInProcessIsStillAFailure(String quirk, String rule) {
        try (Target target = Libraries.counting(quirk)) {
            assertThat(Runs.of(target, SEQUENCE).broken()).isEqualTo(Rule.withId(rule));
            assertThat(Runs.of(target, RACE).broken()).isEqualTo(Rule.withId(rule));
            assertThat(Runs.of(target, "alloc a").broken()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "LOADS_DYING"})
    void aDriverThatAlwaysForksGivesTheSameHistories(String fault) {
        Path library = Libraries.build(fault, "FUTEX");
        try (Target resetting = Libraries.open(library);
                Target forking = LibraryFactory.open(Libraries.plainDriver(), library)) {
            List<Trace> traces = new ArrayList<>();
            Generator.generate(resetting.descriptor(), 1, 100, traces::add);
            for (Trace trace : traces) {
                assertThat(histories(resetting, trace)).as("%s", trace).isEqualTo(histories(forking, trace));
            }
        }
    }

    private static List<List<Event>> histories(Target target, Trace trace) {
        List<List<Event>> histories = new ArrayList<>();
        target.run(Program.of(trace, target.descriptor()), Depth.QUICK, histories::add);
        return histories;
    }

    @Test
    void aFullCodeCacheLeavesARaceUndecidedAndASequenceUnharmed() {
        try (Target target =
                LibraryFactory.open(Libraries.driver("-DCACHE_SIZE=65536"), Libraries.build("NONE", "MUTEX"))) {
            assertThatThrownBy(() -> Runs.of(target, RACE))
                    .isInstanceOf(Undecided.class)
                    .hasMessageContaining("more code than");
            assertThat(Runs.of(target, SEQUENCE).broken()).isEmpty();
        }
    }
}
