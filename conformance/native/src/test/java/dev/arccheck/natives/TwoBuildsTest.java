package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An adapter's memory orders are checked though nobody asks for an instrumented build. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class TwoBuildsTest {
    private static final ValidTrace TWO_RELEASES = ValidTrace.of(
            TraceParser.parse("alloc a; retain a; parallel { thread { release a }; thread { release a } }")
                    .numbered());

    private final Coverage coverage = new Coverage();

    private static Target open(String variant, String flag) {
        List<String> flags = List.of("-DVARIANT=" + variant, flag, "-Wall", "-Wextra", "-Werror");
        return new LibraryFactory()
                .open(NativeTargets.adapter("", Libraries.resource("orders.c"), flags)
                        .arguments());
    }

    @ParameterizedTest
    @CsvSource({"SPIN_LOCK, false", "FLAGS_IN_ONE_ORDER, false", "RACES_ON_FLAG, true"})
    void aCorrectRuntimePasses(String variant, boolean hasHarmlessRace) {
        try (Target target = open(variant, "-O2")) {
            assertThat(new TraceChecker(target, Level.ARC, coverage)
                            .relax(TWO_RELEASES, new StaleSearch(), StaleSearch.Budget.ALONE))
                    .isEqualTo(new Verdict.Passed());
        }
        assertThat(coverage.of(Coverage.Count.RELAXED_RACES)).isOne();
        assertThat(coverage.toleratedRaces().isEmpty()).isNotEqualTo(hasHarmlessRace);
    }

    @ParameterizedTest
    @CsvSource({
        "DECREMENTS_RELAXED, -O2, missing: release order on thread",
        "DECREMENTS_RELAXED, -flto, missing: release order on thread",
        "UNLOCKS_WITH_LATER_STORE, -O2, missing: release order on thread",
        "FLAGS_WITH_RELEASE, -O2, missing: a full fence after thread",
        "TRIES_ONCE, -O2, spuriously"
    })
    void aMissingOrderIsNamedAndReplays(String variant, String flag, String explanation) {
        try (Target target = open(variant, flag)) {

            Failure found = (Failure) new TraceChecker(target, Level.ARC, coverage)
                    .relax(TWO_RELEASES, new StaleSearch(), StaleSearch.Budget.ALONE);
            Failure replayed =
                    (Failure) new TraceChecker(target, Level.ARC, coverage, true).judge(found.trace(), Sampling.SAVED);

            assertThat(replayed.rule()).isEqualTo(found.rule());
            assertThat(FailureText.of(replayed)).contains(explanation, "orders.c:");
        }
    }
}
