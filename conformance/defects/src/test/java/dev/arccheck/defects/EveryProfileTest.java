package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A short run of generated traces on the builds that {@link ReferenceConformanceTest} does not cover, and at the lower levels. */
class EveryProfileTest {
    private static final int TRACES = 250;

    static List<Profile> profiles() {
        return Profile.all();
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void conformsAtEachLevel(Profile profile) {
        Target target = new JvmTarget(new ReferenceProvider(profile));
        for (Level level : Level.values()) {
            Coverage coverage = new Coverage();
            TraceChecker judge = new TraceChecker(target, level, coverage);
            Generator.generate(target.descriptor().at(level), profile.toString().hashCode(), TRACES, trace -> {
                if (judge.judge(trace, Effort.QUICK) instanceof Failure failure) {
                    throw new AssertionError(FailureText.of(failure));
                }
            });
            assertThat(coverage.of(Coverage.Count.TRACES)).isGreaterThan(TRACES * 9 / 10);
        }
    }
}
