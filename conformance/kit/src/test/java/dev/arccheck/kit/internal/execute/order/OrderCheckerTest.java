package dev.arccheck.kit.internal.execute.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Copied;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.TraceParser;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class OrderCheckerTest {
    private static final String TWO_RELEASES =
            "alloc a; retain a; parallel { thread { release a }; thread { release a } }";
    private static final String LEAVES_ONE =
            "alloc a; retain a x2; parallel { thread { release a }; thread { release a } }";
    private static final String TWO_RETAINS = "alloc a; parallel { thread { retain a }; thread { retain a } }";

    private final Coverage coverage = new Coverage();

    private Verdict judge(Class<? extends RuntimeProvider> type, Enum<?> style, String trace) {
        try (Target target = Copied.target(type, style)) {
            Verdict verdict = new TraceChecker(target, Level.ARC, coverage)
                    .judge(TraceParser.parse(trace).numbered(), Depth.QUICK);
            assertThat(coverage.notes()).as("what was left to Lincheck").isEmpty();
            return verdict;
        }
    }

    static Set<Counting.Style> ordered() {
        return EnumSet.range(Counting.Style.VOLATILE, Counting.Style.QUEUE_OF_PERMITS);
    }

    static Set<Counting.Style> unordered() {
        return EnumSet.range(Counting.Style.RELAXED, Counting.Style.FENCE_TOO_EARLY);
    }

    @ParameterizedTest
    @MethodSource("ordered")
    void anOrderedCountPasses(Counting.Style style) {
        for (String trace : List.of(TWO_RELEASES, LEAVES_ONE)) {
            long before = coverage.of(Rule.ORDER_DEALLOC);
            assertThat(judge(Counting.class, style, trace)).isEqualTo(new Verdict.Passed());
            assertThat(coverage.of(Rule.ORDER_DEALLOC)).isGreaterThan(before);
        }
        assertThat(coverage.toleratedRaces()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("unordered")
    void aMissingOrderIsNamed(Counting.Style style) {
        Failure failure = (Failure) judge(Counting.class, style, TWO_RELEASES);

        assertThat(failure.rule()).isEqualTo(Rule.ORDER_DEALLOC);
        assertThat(failure.violation().actual())
                .containsPattern("thread 1: relaxed update at Counting\\$OneObject\\.\\S+:\\d+")
                .containsPattern("thread 2: relaxed update at Counting\\$OneObject\\.\\S+:\\d+")
                .endsWith(
                        style.compareTo(Counting.Style.NO_FENCE) < 0
                                ? "missing: release order on thread 1's write, or a release fence before it"
                                : "missing: acquire order on thread 2's read, or an acquire fence after it");
    }

    @Test
    void anObjectThatOutlivesTheThreadsIsFollowedToItsDealloc() {
        Failure failure = (Failure) judge(Counting.class, Counting.Style.RELAXED, LEAVES_ONE);

        assertThat(failure.violation().expected()).endsWith("on thread 0, even without the join");
    }

    @Test
    void aReferenceThatAThreadKeepsIsHandedOverByTheJoin() {
        assertThat(judge(Counting.class, Counting.Style.RELAXED, TWO_RETAINS)).isEqualTo(new Verdict.Passed());
        assertThat(coverage.of(Rule.ORDER_DEALLOC)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aDataRaceFailsUnlessItMayBeOnPurpose(Sharing.Style style) {
        Verdict verdict = judge(Sharing.class, style, TWO_RETAINS);

        if (style.compareTo(Sharing.Style.COUNTER) >= 0) {
            assertThat(verdict).isInstanceOfSatisfying(Failure.class, failure -> {
                assertThat(failure.rule()).isEqualTo(Rule.ORDER_DATA_RACE);
                assertThat(FailureText.of(failure))
                        .containsPattern("thread 1: plain (read|write) at Sharing\\$.*\\s+thread 2: (plain|volatile) ")
                        .contains("missing: ");
            });
        } else {
            assertThat(verdict).isEqualTo(new Verdict.Passed());
            assertThat(coverage.toleratedRaces().isEmpty()).isEqualTo(style.compareTo(Sharing.Style.CACHED_HASH) < 0);
        }
    }
}
