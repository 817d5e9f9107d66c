package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** The kit's shrinker, on whatever failures the planted defects give. */
class ShrinkingPropertiesTest {
    private static final int TRACES = 40;

    /** A smaller seed is no simpler, so jqwik's own shrinking is off. */
    @Property(seed = "1", tries = 20, maxDiscardRatio = 1, shrinking = ShrinkingMode.OFF)
    void aShrunkTraceIsValidAndBreaksTheSameRule(@ForAll("defects") Defect defect, @ForAll long seed) throws Exception {
        try (DefectLoader loader = new DefectLoader(defect)) {
            JvmTarget target = new JvmTarget(loader.provider());
            TraceChecker checker = new TraceChecker(target, Level.LAYOUT, new Coverage());
            Function<Trace, Verdict> oracle = trace -> checker.judge(trace, Depth.QUICK);
            Optional<Failure> found = new SplittableRandom(seed)
                    .longs(TRACES)
                    .mapToObj(next -> oracle.apply(Generator.trace(target.descriptor(), next)))
                    .filter(Failure.class::isInstance)
                    .map(Failure.class::cast)
                    .findFirst();
            Assume.that(found.isPresent());
            Failure original = found.orElseThrow();

            // Read back from its text, as a user would replay it.
            Trace shrunk = TraceParser.parse(
                    Shrinker.shrink(original, oracle, () -> true).trace().toString());

            assertThatCode(() -> ValidTrace.of(shrunk)).doesNotThrowAnyException();
            assertThat(oracle.apply(shrunk))
                    .as("%s", shrunk)
                    .isInstanceOfSatisfying(
                            Failure.class, again -> assertThat(again.rule()).isEqualTo(original.rule()));
        }
    }

    /** In {@code tiny} a defect shows within a few traces. */
    @Provide
    Arbitrary<Defect> defects() {
        return Arbitraries.of(Defect.in(Path.of("target", "defects")).stream()
                .filter(defect -> defect.kind() == Defect.Kind.SEQUENTIAL
                        && defect.profile().architecture() == Architecture.TINY)
                .toList());
    }
}
