package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.TraceParser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Correct runtimes that lean on each of libc's ways to allocate, lock and wait. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class LibcTest {
    private static final String TWO_RELEASES =
            "alloc a; retain a; parallel { thread { release a }; thread { release a } }";

    private final Coverage coverage = new Coverage();

    private static Target open(String lock, String... flags) {
        return Libraries.adapter(
                Libraries.resource("locking.c"),
                Stream.concat(Stream.of("-DLOCK=" + lock, "-latomic"), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private Verdict judge(Target target, String trace) {
        return new TraceChecker(target, Level.ARC, coverage).judge(TraceParser.parse(trace), Depth.QUICK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "C11_MUTEX",
                "C11_TIMED_MUTEX",
                "TIMED_MUTEX",
                "CLOCKED_MUTEX",
                "RECURSIVE_MUTEX",
                "TIMED_RWLOCK",
                "SPIN_LOCK",
                "TIMED_SEMAPHORE",
                "CONDITION",
                "TIMED_CONDITION",
                "C11_CONDITION",
                "FUTEX",
                "C11_YIELD",
                "C11_SLEEP",
                "CLOCK_SLEEP",
                "RANDOM_BACK_OFF",
                "GROWING_BACK_OFF",
                "WIDE_ATOMIC",
                "ANNOTATED"
            })
    void eachKindOfLockIsFollowedAndOrdersTheReleases(String lock) {
        try (Target target = open(lock, "-fsanitize=thread")) {
            assertThat(judge(target, TWO_RELEASES)).isEqualTo(new Verdict.Passed());
            assertThat(coverage.of(Rule.ORDER_DEALLOC)).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"C11_YIELD", "RANDOM_BACK_OFF", "WIDE_ATOMIC", "ASSEMBLY_FUTEX", "CONDITION"})
    void anOrdinaryBuildPassesWithTheSameNumberOfSchedulesEachTime(String lock) {
        try (Target one = open(lock);
                Target other = open(lock)) {
            Runs runs = Runs.of(one, TWO_RELEASES, Depth.DEEP);
            assertThat(runs.broken()).isEmpty();
            assertThat(Runs.of(other, TWO_RELEASES, Depth.DEEP).histories()).isEqualTo(runs.histories());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PIPE", "ASSEMBLY_FUTEX"})
    void synchronizationThatCannotBeFollowedLeavesTheOrderUndecided(String lock) {
        try (Target target = open(lock, "-fsanitize=thread")) {
            assertThat(judge(target, TWO_RELEASES))
                    .isInstanceOfSatisfying(
                            Verdict.Inconclusive.class,
                            verdict -> assertThat(verdict.reason()).contains("cannot follow"));
        }
    }

    @Test
    void aLostWakeUpIsAHang() {
        try (Target target = open("LOSES_WAKE_UP")) {
            assertThat(Runs.of(target, TWO_RELEASES).broken()).contains(Rule.RUN_NO_HANG);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"VALLOC", "PVALLOC", "MEMALIGN", "POSIX_MEMALIGN", "REALLOC_TO_ZERO", "REALLOCARRAY", "STRDUP"})
    void eachAllocationFunctionDoesWhatItsManualSays(String function) {
        try (Target target = open("SPIN_LOCK", "-fno-builtin", "-DBLOCK=" + function)) {
            assertThat(judge(target, "alloc a; release a")).isEqualTo(new Verdict.Passed());
            assertThat(coverage.of(Rule.MEMORY_NO_LEAK)).isPositive();
        }
    }
}
