package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Takes each {@link Dimension} to just under, at and just over one power of two, and then removes some of what it added. */
public record Sizes(int power, long seed) implements Batch {
    private static final int SMALL = 17;

    /** Each dimension, grown past the first resizes of a table and emptied again, for a race to start from. */
    public static Stream<ValidTrace> small(Descriptor target) {
        return Stream.of(Dimension.values())
                .flatMap(dimension -> target.runnable(dimension.trace(SMALL, 0, SMALL)).stream());
    }

    @Override
    public void run(BatchContext context) {
        SplittableRandom random = new SplittableRandom(seed);
        for (Dimension dimension : Dimension.values()) {
            for (int size = power - 1; size <= power + 1; size++) {
                // None, some, or so many that a table may shrink; and from either end.
                int kept = new int[] {size, random.nextInt(size), random.nextInt(size / 16 + 1)}
                        [Math.floorMod(size + seed, 3)];
                Trace trace = random.nextBoolean()
                        ? dimension.trace(size, kept, size)
                        : dimension.trace(size, 0, size - kept);
                // Validity refuses deallocs that nest past its limit.
                context.target().runnable(trace).ifPresent(valid -> context.judge(valid, Effort.QUICK));
            }
        }
    }
}
