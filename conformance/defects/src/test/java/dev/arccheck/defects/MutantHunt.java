package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Exhaustive;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The only tests that PIT runs against its mutants of the reference: the kit's engines, in this JVM, stopping at the
 * first failure. A surviving mutant pays for all of them, so each runs only the first batch of a default check.
 */
class MutantHunt {
    @ParameterizedTest
    @MethodSource("dev.arccheck.spec.Profile#all")
    void stored(Profile profile) {
        runFirstBatch(new StoredTraces(), profile);
    }

    @ParameterizedTest
    @ValueSource(strings = {"779.1:tiny", "951.1:x86_64"})
    void generated(String profile) {
        runFirstBatch(new GeneratedTraces(), Profile.parse(profile));
    }

    @ParameterizedTest
    @ValueSource(strings = "951.1:tiny")
    void exhaustive(String profile) {
        runFirstBatch(new Exhaustive(), Profile.parse(profile));
    }

    private static void runFirstBatch(Source source, Profile profile) {
        JvmTarget target = new JvmTarget(new ReferenceProvider(profile));
        Coverage coverage = new Coverage();
        RunSetup setup = new RunSetup(
                ServiceTargets.spec("reference", List.of(), profile), target.descriptor(), Options.DEFAULT_SEED, true);
        source.standard(setup)
                .get(0)
                .run(new FailFast(target.descriptor(), new TraceChecker(target, Level.LAYOUT, coverage), coverage));
        assertThat(coverage.of(Coverage.Count.TRACES)).isPositive();
    }

    private record FailFast(Descriptor target, TraceChecker judge, Coverage coverage) implements BatchContext {
        @Override
        public Verdict judge(ValidTrace valid, Effort effort) {
            Trace trace = valid.trace();
            Verdict verdict = judge.judge(trace, effort);
            if (verdict instanceof Failure failure) {
                report(failure);
            }
            return verdict;
        }

        @Override
        public void report(Failure failure) {
            throw new AssertionError(failure.rule());
        }

        @Override
        public void bounded(Search search) {}
    }
}
