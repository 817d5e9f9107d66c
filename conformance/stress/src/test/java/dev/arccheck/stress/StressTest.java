package dev.arccheck.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class StressTest {
    private static final Options STRESS = Options.defaults().only(Engine.STRESS);

    @BeforeAll
    static void needsTwoProcessors() {
        Assumptions.assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "jcstress needs two processors");
    }

    @Test
    void theReferencePassesTheShortSet() {
        assertPassed(Check.run(reference("951.1:tiny"), STRESS, List.of(new Stress())), 12);
    }

    @Test
    void aCountThatIsNotAtomicIsCaught() {
        TargetSpec spec = new TargetSpec("careless", List.of(), Careless.class, List.of());
        Trace race = TraceParser.parse("alloc a; retain a; parallel { thread { release a }; thread { release a } }");
        Stress stress = new Stress(target -> List.of(race));

        Result result = Check.run(spec, STRESS, List.of(stress));

        assertThat(result.problems()).isEmpty();
        assertThat(result.coverage().of(Count.SCENARIOS)).isEqualTo(1);
        assertThat(result.failures()).singleElement().satisfies(failure -> {
            assertThat(failure.rule()).isEqualTo(Rule.RACE_LINEARIZABLE);
            assertThat(failure.violation().actual()).contains("a is still alive (life.not-late)", "samples");
        });
    }

    @Test
    @EnabledIfSystemProperty(named = "arccheck.deep", matches = "true", disabledReason = "run with -Pdeep")
    void theReferencePassesTheLongSet() {
        for (String profile : List.of("779.1:x86_64", "951.1:tiny")) {
            assertPassed(
                    Check.run(reference(profile), STRESS.lasting(Duration.ofMinutes(3)), List.of(new Stress())), 12);
        }
    }

    private static void assertPassed(Result result, int atLeast) {
        assertThat(result.problems()).isEmpty();
        assertThat(result.failures()).isEmpty();
        assertThat(result.coverage().of(Count.SCENARIOS)).isGreaterThanOrEqualTo(atLeast);
        assertThat(Summary.of(result))
                .contains(" 0 under every schedule with one switch, 0 interleavings")
                .containsPattern("real threads +[0-9]+ races under whatever schedules came about, [1-9]");
    }

    private static TargetSpec reference(String profile) {
        return ServiceTargets.spec(profile, List.of(Resources.origin(ReferenceProvider.class)), Profile.parse(profile));
    }

    /** One object, whose count is read and written in two steps. */
    public static final class Careless implements TargetFactory {
        @Override
        public Target open(List<String> arguments) {
            return new JvmTarget(host -> new ArcRuntime() {
                private volatile long count;

                @Override
                public long allocate() {
                    count = 1;
                    return 1;
                }

                @Override
                public long retain(long object) {
                    add(1);
                    return object;
                }

                @Override
                public void release(long object) {
                    if (add(-1) == 0) {
                        host.dealloc(object);
                    }
                }

                private long add(int change) {
                    long sum = count + change;
                    Thread.onSpinWait();
                    count = sum;
                    return sum;
                }
            });
        }
    }
}
