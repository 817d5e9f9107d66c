package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The stored traces state their own expectations, so a pass here checks the model as well as the reference. */
class StoredTracesTest {
    private static final Map<String, Trace> TRACES = StoredTraces.all();
    private static final Set<Rule> ABOUT_RACES =
            EnumSet.of(Rule.RACE_LINEARIZABLE, Rule.LOCK_OWNER, Rule.ORDER_DEALLOC, Rule.ORDER_DATA_RACE);

    private static final Set<Rule> NOT_IN_OBJC4 = EnumSet.of(Rule.DEAD_RETAIN, Rule.DEAD_RELEASE);

    @ParameterizedTest
    @MethodSource("dev.arccheck.spec.Profile#all")
    void passAtEveryLevelAndReachEveryRuleAndBoundary(Profile profile) {
        Coverage coverage = new Coverage();
        List<String> complaints = new ArrayList<>();
        for (Level level : Level.values()) {
            TraceChecker judge = new TraceChecker(new JvmTarget(new ReferenceProvider(profile)), level, coverage);
            TRACES.forEach((name, trace) -> {
                if (!trace.isConcurrent()
                        && trace.scope().admits(Claim.layout(profile).at(level))) {
                    Verdict verdict = judge.judge(trace.numbered(), Depth.QUICK);
                    if (!(verdict instanceof Verdict.Passed)) {
                        complaints.add(name + " at " + level + ": " + describe(verdict, trace));
                    }
                }
            });
        }
        assertThat(complaints).isEmpty();

        boolean coalesces = profile.release() == Release.OBJC4_951_1;
        assertThat(Stream.of(Rule.values())
                        .filter(rule ->
                                coverage.of(rule) == 0 && !ABOUT_RACES.contains(rule) && !NOT_IN_OBJC4.contains(rule)))
                .as("rules that no trace exercises")
                .isEqualTo(coalesces ? List.of() : List.of(Rule.POOL_COALESCING));
        assertThat(Stream.of(Boundary.values())
                        .filter(boundary -> boundary != Boundary.PARKED_RELEASE && coverage.of(boundary) == 0))
                .as("boundaries that no trace crosses")
                .isEqualTo(coalesces ? List.of() : List.of(Boundary.COALESCING));
        assertThat(coverage.of(Boundary.PARKED_RELEASE) > 0).isEqualTo(profile.parksAutoreleases());
    }

    @Test
    void eachIsValidAndIsMeantForSomeProfile() {
        assertThat(TRACES).allSatisfy((name, trace) -> {
            assertThat(trace.scope()
                            .level()
                            .includes(ValidTrace.of(trace).needs().level()))
                    .as("%s states the level that it needs", name)
                    .isTrue();
            assertThat(Profile.all()).as(name).anyMatch(profile -> trace.scope().admits(Claim.layout(profile)));
        });
    }

    @Test
    void useEveryOperationOfObjc4() {
        assertThat(TRACES.values().stream()
                        .flatMap(trace -> trace.allSteps().stream())
                        .flatMap(step -> step instanceof Step.Call call ? Stream.of(call.op()) : Stream.of()))
                .containsAll(EnumSet.complementOf(EnumSet.of(Op.RETAIN_IF_LIVE, Op.SURPLUS_RELEASE, Op.COLLECT)));
    }

    private static String describe(Verdict verdict, Trace trace) {
        return verdict instanceof Failure failure ? FailureText.of(failure, trace.toString()) : verdict.toString();
    }
}
