package dev.arccheck.defects;

import dev.arccheck.kit.jqwik.Traces;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Covers the profiles and levels that {@link ReferenceConformanceTest} does not. */
class AgreementPropertiesTest {
    private static final List<Reference> REFERENCES = Profile.all().stream()
            .flatMap(profile -> Stream.of(Level.values()).map(level -> new Reference(profile, level)))
            .toList();

    record Reference(Profile profile, Level level) implements RuntimeProvider {
        @Override
        public ArcRuntime create(Host host) {
            return new ReferenceProvider(profile).create(host);
        }

        @Override
        public Claim claim() {
            return new ReferenceProvider(profile).claim().at(level);
        }
    }

    record Sample(Reference reference, Trace trace) {}

    @StatisticsReport(onFailureOnly = true)
    @Property(seed = "1", tries = 1_000, maxDiscardRatio = 1)
    void modelAndReferenceAgreeOnGeneratedSequencesForEachProfile(@ForAll("samples") Sample sample) {
        Traces.assertPasses(sample.reference(), sample.trace());

        Statistics.label("passed")
                .collect(sample.reference())
                .coverage(seen -> REFERENCES.forEach(each -> seen.check(each).count(count -> count >= 25)));
    }

    @Provide
    Arbitrary<Sample> samples() {
        return Arbitraries.oneOf(REFERENCES.stream()
                .map(reference -> Traces.validOn(reference).map(trace -> new Sample(reference, trace)))
                .toList());
    }
}
