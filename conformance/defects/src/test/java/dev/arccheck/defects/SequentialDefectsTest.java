package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generation alone, with no stored trace, finds each sequential defect. */
class SequentialDefectsTest {
    /** Features that take extra steps to set up. */
    private static final Set<Capability> WORDY =
            Set.of(Capability.POOLS, Capability.RETURN_VALUES, Capability.ASSOCIATIONS, Capability.IVARS);

    private static final Map<Descriptor, Corpus> CORPORA = new HashMap<>();

    static Stream<Named<Defect>> defects() {
        return Defect.in(Path.of("target/defects")).stream()
                .filter(defect -> !defect.concurrent())
                .map(defect -> Named.of(defect.name(), defect));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("defects")
    void isFoundWithAShortTraceThatItsReferencePasses(Defect defect) throws Exception {
        Rule declared = Headers.breaks(defect);
        if (defect.kind() == Defect.Kind.SPINNING) {
            Failure failure = findInWorker(defect);
            assertThat(failure.rule()).isEqualTo(declared);
            assertShortAndTrue(defect, failure.trace());
            return;
        }
        try (DefectLoader loader = new DefectLoader(defect)) {
            JvmTarget target = new JvmTarget(loader.provider());
            Failure first = find(target, Level.LAYOUT, rule -> true)
                    .orElseThrow(() -> new AssertionError(defect.name() + " was not found"));
            assertShortAndTrue(defect, first.trace());
            if (first.rule() != declared) {
                // A higher level can see the damage before it shows.
                Failure failure = find(target, Headers.level(defect), declared::equals)
                        .orElseThrow(() -> new AssertionError(defect.name() + " never broke " + declared));
                assertShortAndTrue(defect, failure.trace());
            }
        }
    }

    static Stream<Named<Defect>> races() {
        return Defect.in(Path.of("target/defects")).stream()
                .filter(Defect::concurrent)
                .map(defect -> Named.of(defect.name(), defect));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("races")
    void aConcurrentDefectDoesNotShowWithoutThreads(Defect defect) throws Exception {
        try (DefectLoader loader = new DefectLoader(defect)) {
            JvmTarget target = new JvmTarget(loader.provider());
            TraceChecker judge = new TraceChecker(target, Level.LAYOUT, new Coverage());
            assertThat(CORPORA.computeIfAbsent(target.descriptor(), Corpus::new)
                            .traces()
                            .limit(Boolean.getBoolean("arccheck.deep") ? 5_000 : 100)
                            .map(trace -> judge.judge(trace, Depth.QUICK)))
                    .noneMatch(Failure.class::isInstance);
        }
    }

    @Test
    void anExpectationCatchesWhatTheLevelDoesNot() throws Exception {
        Defect defect = defects()
                .map(Named::getPayload)
                .filter(one -> one.name().equals("hand-off-never-happens"))
                .findFirst()
                .orElseThrow();
        try (DefectLoader loader = new DefectLoader(defect)) {
            Verdict verdict = new TraceChecker(new JvmTarget(loader.provider()), Level.ARC, new Coverage())
                    .judge(
                            TraceParser.parse(
                                    "alloc a; push p; retain a; autoreleaseReturnValue a; retainAutoreleasedReturnValue a; retainCount a => 2"),
                            Depth.QUICK);
            assertThat(((Failure) verdict).rule()).isEqualTo(Rule.TRACE_EXPECTATION);
        }
    }

    @Test
    void everyRuleIsBrokenBySomeDefect() {
        // objc4 has no dead objects, so the rules about those are broken in CountedObjectsTest.
        Set<Rule> unbroken =
                EnumSet.complementOf(EnumSet.of(Rule.TRACE_EXPECTATION, Rule.DEAD_RETAIN, Rule.DEAD_RELEASE));
        for (Named<Defect> defect : Stream.concat(defects(), races()).toList()) {
            unbroken.remove(Headers.breaks(defect.getPayload()));
        }
        assertThat(unbroken).isEmpty();
    }

    private static void assertShortAndTrue(Defect defect, Trace trace) {
        assertThat(trace.size())
                .as("%s: steps in%n%s", defect.name(), trace)
                .isLessThanOrEqualTo(mostSteps(defect, trace));
        TraceChecker reference =
                new TraceChecker(new JvmTarget(new ReferenceProvider(defect.profile())), Level.LAYOUT, new Coverage());
        assertThat(reference.judge(trace, Depth.QUICK))
                .as("%s: the reference on%n%s", defect.name(), trace)
                .isInstanceOf(Verdict.Passed.class);
    }

    private static int mostSteps(Defect defect, Trace trace) {
        boolean wordy = trace.allSteps().stream()
                .anyMatch(step -> step instanceof Step.Call call
                        && call.op().capability().filter(WORDY::contains).isPresent());
        return Headers.mostSteps(defect).orElse(wordy ? 10 : 8);
    }

    private static Optional<Failure> find(JvmTarget target, Level level, Predicate<Rule> wanted) {
        TraceChecker judge = new TraceChecker(target, level, new Coverage());
        return CORPORA.computeIfAbsent(target.descriptor().at(level), Corpus::new)
                .traces()
                .map(trace -> judge.judge(trace, Depth.QUICK))
                .filter(verdict -> verdict instanceof Failure failure && wanted.test(failure.rule()))
                .findFirst()
                .map(failure ->
                        Shrinker.shrink((Failure) failure, trace -> judge.judge(trace, Depth.QUICK), () -> true));
    }

    private static Failure findInWorker(Defect defect) {
        List<Failure> failures = Check.run(
                        ServiceTargets.spec(defect.name(), List.of(defect.jar()), defect.profile()),
                        Options.defaults().failingFast(),
                        List.of(new GeneratedTraces()))
                .failures();
        assertThat(failures).hasSize(1);
        return failures.get(0);
    }
}
