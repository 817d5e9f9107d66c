package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Effort;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Takes each {@link Dimension} to just under, at and just over one power of two, and then removes some of what it added. */
public record Sizes(int power, long seed) implements Batch {

    @Override
    public void run(BatchContext context) {
        SplittableRandom random = new SplittableRandom(seed);
        for (Dimension dimension : Dimension.values()) {
            for (int size = power - 1; size <= power + 1; size++) {
                // None, some, or so many that a table may shrink; and from either end.
                int kept = new int[] {size, random.nextInt(size), random.nextInt(size / 16 + 1)}
                        [Math.floorMod(size + seed, 3)];
                int from = random.nextBoolean() ? kept : 0;
                // Validity refuses deallocs that nest past its limit.
                Stream.of(
                                dimension.trace(size, from, from + size - kept, false),
                                dimension.trace(size, from, from + size - kept, true))
                        .distinct()
                        .flatMap(trace -> context.target().runnable(trace).stream())
                        .forEach(valid -> context.judge(valid, Effort.QUICK));
            }
        }
    }
}
