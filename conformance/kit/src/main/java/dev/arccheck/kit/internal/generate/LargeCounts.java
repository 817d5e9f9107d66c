package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;

/** Takes each kind of counted thing past a power of two, in each way of gaining references, and all the way down again. */
record LargeCounts(long power) implements Batch {
    private static final List<String> THINGS =
            List.of("alloc a", "alloc a raw", "alloc a custom", "stackBlock a nil; blockCopy a");

    private static final List<String> SWINGS = List.of(
            "retain a xN; release a xN",
            "initWeak w a; loadWeakRetained w xN; release a xN; destroyWeak w",
            "push p; retainAutorelease a xN; pop p");

    @Override
    public void run(BatchContext context) {
        String times = "x" + Math.min(power + 2, context.target().claim().countLimit() / 2);
        for (String thing : THINGS) {
            SWINGS.stream()
                    .map(swing -> TraceParser.parse(thing + ";" + swing.replace("xN", times)))
                    .flatMap(trace -> context.target().runnable(trace).stream())
                    .forEach(valid -> context.judge(valid, Depth.QUICK));
        }
    }
}
