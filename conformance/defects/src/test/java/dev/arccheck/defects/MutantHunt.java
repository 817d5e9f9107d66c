package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Exhaustive;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import dev.arccheck.kit.internal.worker.BatchRun;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The only tests that PIT runs against its mutants of the reference: the kit's engines, in this JVM, stopping at the
 * first failures. A surviving mutant pays for all of them, so each runs only the first batch of a default check.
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
        RunSetup setup = new RunSetup(
                ServiceTargets.spec("reference", List.of(), profile), target.descriptor(), Options.DEFAULT_SEED);
        BatchRequest request =
                BatchRequest.alone(source.standard(setup).get(0), Level.LAYOUT, BatchRequest.HANG_TIMEOUT);
        BatchResult result = new BatchRun(target, request).run();

        assertThat(result.failures()).map(Failure::rule).isEmpty();
        assertThat(result.coverage().of(Coverage.Count.TRACES)).isPositive();
    }
}
