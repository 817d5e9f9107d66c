package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.spec.trace.Trace;
import java.util.List;

/** A batch of given traces. */
public record Replay(List<Trace> traces, Effort effort) implements Batch {
    public static Replay of(List<Trace> traces) {
        return new Replay(List.copyOf(traces), Depth.QUICK);
    }

    @Override
    public void run(BatchContext context) {
        traces.forEach(trace -> context.judge(trace, effort));
    }
}
