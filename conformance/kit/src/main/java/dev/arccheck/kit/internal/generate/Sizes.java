package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Depth;
import java.util.stream.Stream;

/** Takes each {@link Dimension} to just under, at and just over one power of two, and then removes some of what it added. */
public record Sizes(int power, long seed) implements Batch {

    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        for (Dimension dimension : Dimension.values()) {
            for (int size = power - 1; size <= power + 1; size++) {
                // None, some, or so many that a table may shrink; and from either end.
                int kept = new int[] {size, dice.between(0, size - 1), dice.between(0, size / 16)}
                        [Math.floorMod(size + seed, 3)];
                int from = dice.oneIn(2) ? kept : 0;
                // Validity refuses deallocs that nest past its limit.
                Stream.of(
                                dimension.trace(size, from, from + size - kept, false),
                                dimension.trace(size, from, from + size - kept, true))
                        .distinct()
                        .flatMap(trace -> context.target().runnable(trace).stream())
                        .forEach(valid -> context.judge(valid, Depth.QUICK));
            }
        }
    }
}
