package dev.arccheck.kit.internal.judge.choices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A runtime is caught if its accepting call takes what any call but a returning one put in the pool. */
class HandOffTest {
    private static final Choices CHOICES = new Choices(
            Set.of(Choices.Switch.DYING_STORE_GIVES_NIL),
            Choices.HandOff.WHEN_TOP_WAS_RETURNED,
            List.of(Choices.Stage.values()));

    @ParameterizedTest
    @EnumSource(names = {"AUTORELEASE", "RETAIN_AUTORELEASE", "LOAD_WEAK", "GET_ASSOCIATED"})
    void storedAndGeneratedTracesEachCatchIt(Op mistaken) {
        Target target = new JvmTarget(new Mistaken(mistaken));
        List<Trace> generated = new ArrayList<>();
        Generator.generate(target.descriptor(), 1, 500, generated::add);

        assertThat(broken(target, StoredTraces.all().values())).contains(Rule.POOL_HOLDS);
        assertThat(broken(target, generated)).contains(Rule.POOL_HOLDS);
    }

    private static Stream<Rule> broken(Target target, Collection<Trace> traces) {
        TraceChecker judge = new TraceChecker(target, Level.ARC, new Coverage());
        return traces.stream()
                .filter(trace -> !trace.isConcurrent())
                .map(trace -> judge.judge(trace, Depth.QUICK))
                .filter(Failure.class::isInstance)
                .map(failure -> ((Failure) failure).rule())
                .limit(1);
    }

    /** Takes one operation for a returning call, and is otherwise correct. */
    private record Mistaken(Op op) implements RuntimeProvider {
        @Override
        public Claim claim() {
            return Claim.arc();
        }

        @Override
        public ArcRuntime create(Host host) {
            return new ConfigurableRuntime(CHOICES, host) {
                @Override
                boolean isReturning(Op call) {
                    return call == op || super.isReturning(call);
                }
            };
        }
    }
}
