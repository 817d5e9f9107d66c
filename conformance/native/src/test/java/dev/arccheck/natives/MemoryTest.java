package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the driver sees of a runtime's use of memory, in an ordinary build. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class MemoryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INCREMENTS_WITHOUT_LOCK_PREFIX | life.not-early           | alloc a; parallel { thread { retain a }; thread { retain a } }
            FORGETS_AFTER_FREEING          | run.no-crash             | alloc a; parallel { thread { release a }; thread { alloc b } }
            LEAKS_AT_THREE                 | memory.no-leak           | alloc a; parallel { thread { retain a }; thread { retain a } }
            LEAKS_WHEN_CONTENDED           | memory.no-leak           | alloc a; parallel { thread { retain a }; thread { retain a } }
            LEAKS_UNTIL_FULL               | memory.no-leak           | alloc a; release a
            READS_BEFORE_OBJECT            | memory.no-use-after-free | alloc a; retain a x2
            READS_FREED_BLOCK              | memory.no-use-after-free | alloc a; retain a x2
            """)
    void aDefectIsFoundAndItsScheduleReplays(String quirk, String rule, String trace) {
        try (Target faulty = Libraries.counting(quirk);
                Target correct = Libraries.counting("NONE")) {
            Runs runs = Runs.of(faulty, trace);
            assertThat(runs.broken()).isEqualTo(Rule.withId(rule));
            assertThat(Runs.of(correct, trace).broken()).isEmpty();

            String schedule = runs.exploration().schedule();
            faulty.startAfresh();
            assertThat(Runs.of(faulty, schedule == null ? trace : SchedulerTest.withSchedule(trace, schedule))
                            .histories())
                    .containsExactly(runs.last());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            READS_DESTROYED_SLOTS | USED_AFTER_FREE | alloc a; initWeak w a; destroyWeak w; initWeak x a
            READS_BEFORE_CLASSES  | OUT_OF_BOUNDS   | classObject c; retain c
            """)
    void aReadThatChangesNothingIsSeen(String fault, Outcome outcome, String trace) {
        try (Target target = Libraries.mock(fault)) {
            assertThat(Runs.of(target, trace).end().outcome()).isEqualTo(outcome);
        }
    }

    @Test
    void theBytesBeforeABlockOnTheStackAreOutOfBounds() {
        try (Target target = Libraries.adapter(Libraries.resource("blocks.c"), "-DFAULT=READS_BEFORE_BLOCK")) {
            assertThat(Runs.of(target, "stackBlock b nil; retain b").end().outcome())
                    .isEqualTo(Outcome.OUT_OF_BOUNDS);
        }
    }

    @Test
    void everyObjectThatIsPlacedBesideAnotherSharesItsLowBitsOrTheTraceIsUndecided() {
        try (Target target = Libraries.adapter(Libraries.resource("port.c"), "-DFAULT=NONE")) {
            assertThat(Runs.of(target, "alloc a; repeat 300 { allocBeside b[i] a }", Depth.QUICK).last().stream()
                            .filter(Event.Placed.class::isInstance)
                            .map(placed -> ((Event.Placed) placed).address() % (1L << 34))
                            .distinct())
                    .hasSize(1);
            assertThatThrownBy(() -> Runs.of(target, "alloc a; repeat 4001 { allocBeside b[i] a }"))
                    .isInstanceOf(Undecided.class)
                    .hasMessageContaining("side by side");
        }
    }
}
