package dev.arccheck.kit.internal.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Counted;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated traces and races, with none handed to them, on runtimes whose dead objects can be used or whose deallocs wait. */
class CountedObjectsTest {
    private final Coverage coverage = new Coverage();

    private Set<Rule> broken(Class<? extends RuntimeProvider> type, Enum<?> style, int races) {
        Set<Rule> broken = EnumSet.noneOf(Rule.class);
        try (Target target = Copied.target(type, style)) {
            TraceChecker checker = new TraceChecker(target, Level.ARC, coverage);
            Consumer<Trace> judge = trace -> {
                if (broken.isEmpty() && checker.judge(trace, Depth.QUICK) instanceof Failure failure) {
                    broken.add(failure.rule());
                }
            };
            Generator.generate(target.descriptor(), 1, 150, judge);
            RaceGenerator.shortRaces(target.descriptor(), 1)
                    .limit(races)
                    .map(ValidTrace::trace)
                    .forEach(judge);
        }
        return broken;
    }

    @Test
    void aCorrectCounterPassesEachRule() {
        assertThat(broken(Counter.class, Counter.Style.CORRECT, 80)).isEmpty();
        assertThat(List.of(Rule.COUNT_EXACT, Rule.COUNT_TRY_RETAIN, Rule.DEAD_RETAIN, Rule.DEAD_RELEASE))
                .allMatch(rule -> coverage.of(rule) > 0);
    }

    @ParameterizedTest
    @CsvSource({"RELEASES_THE_DEAD, DEAD_RELEASE", "MISCOUNTS, COUNT_EXACT"})
    void aSequentialDefectBreaksItsRule(Counter.Style style, Rule rule) {
        assertThat(broken(Counter.class, style, 0)).containsExactly(rule);
    }

    @Test
    void aRetainThatRevivesIsFound() {
        assertThat(broken(Counter.class, Counter.Style.REVIVES, 0))
                .containsAnyOf(Rule.DEAD_RETAIN, Rule.COUNT_TRY_RETAIN);
    }

    @Test
    void anAdditionThatIsTakenBackTakesARace() {
        assertThat(broken(Counter.class, Counter.Style.ADDS_FIRST, 0)).isEmpty();
        assertThat(broken(Counter.class, Counter.Style.ADDS_FIRST, 200))
                .containsAnyOf(Rule.DEAD_RETAIN, Rule.DEAD_RELEASE, Rule.RACE_LINEARIZABLE, Rule.LIFE_ONCE);
    }

    @Test
    void aSurplusReleaseIsCheckedWithNoTryRetain() {
        Counted<AtomicInteger> silent = Counted.of(
                        () -> new AtomicInteger(1),
                        AtomicInteger::incrementAndGet,
                        count -> count.decrementAndGet() == 0)
                .refusingReleaseWith(IllegalStateException.class);
        JvmTarget target = new JvmTarget(silent);
        TraceChecker checker = new TraceChecker(target, Level.ARC, coverage);

        assertThat(Generator.valid(target.descriptor(), 1, 150).map(valid -> checker.judge(valid.trace(), Depth.QUICK)))
                .anyMatch(verdict -> verdict instanceof Failure failure && failure.rule() == Rule.DEAD_RELEASE);
    }

    @Test
    void onlyWhatIsDescribedIsOffered() {
        Counted<Object> core = Counted.of(Object::new, object -> {}, object -> true);

        assertThat(Interpreter.capabilities(core::create))
                .doesNotContain(Capability.COUNTS, Capability.DEAD_OBJECTS, Capability.SURPLUS_RELEASES);
        assertThat(Interpreter.capabilities(core.withTryRetain(object -> false)::create))
                .contains(Capability.DEAD_OBJECTS)
                .doesNotContain(Capability.COUNTS);
    }

    @Test
    void aDeallocMayWaitButNotBeLostOrEarly() {
        assertThat(broken(Biased.class, Biased.Style.CORRECT, 60)).isEmpty();
        assertThat(coverage.of(Coverage.Count.SCENARIOS)).isEqualTo(60);
        assertThat(broken(Biased.class, Biased.Style.LOSES_A_RELEASE, 60)).containsExactly(Rule.LIFE_NOT_LATE);
        assertThat(broken(Biased.class, Biased.Style.RELEASES_TWICE, 60))
                .containsAnyOf(Rule.LIFE_NOT_EARLY, Rule.LIFE_ONCE);
    }
}
