package dev.arccheck.kit.jqwik;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.shrink.Candidates;
import dev.arccheck.kit.junit.TraceAssertions;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Trace;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/** Draws and checks traces in a jqwik property. */
public final class Traces {
    private Traces() {}

    /** Sequential traces that are valid, and need nothing that the provider lacks. So is every trace they shrink to. */
    public static Arbitrary<Trace> validOn(RuntimeProvider provider) {
        Descriptor target = new JvmTarget(provider).descriptor();
        return Arbitraries.fromGenerator(
                random -> new ShrinkableTrace(Generator.trace(target, random.nextLong()), target));
    }

    /** Fails if the trace breaks a rule on the provider. jqwik discards a try that cannot be decided. */
    public static void assertPasses(RuntimeProvider provider, Trace trace) {
        TraceAssertions.assertPasses(provider, trace.toString());
    }

    private record ShrinkableTrace(Trace value, Descriptor target) implements Shrinkable<Trace> {
        @Override
        public Stream<Shrinkable<Trace>> shrink() {
            return Candidates.of(value, target).map(smaller -> new ShrinkableTrace(smaller, target));
        }

        /** jqwik skips a candidate of greater distance. Every candidate is smaller already, though a few are longer. */
        @Override
        public ShrinkingDistance distance() {
            return ShrinkingDistance.of(1);
        }
    }
}
