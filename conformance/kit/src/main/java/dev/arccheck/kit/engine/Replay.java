package dev.arccheck.kit.engine;

import dev.arccheck.kit.target.Effort;
import dev.arccheck.spec.trace.Trace;
import java.util.List;

/** A batch of given traces. */
public record Replay(List<Trace> traces, Effort effort) implements Batch {
    public static Replay of(List<Trace> traces) {
        return new Replay(List.copyOf(traces), Effort.QUICK);
    }

    @Override
    public void run(Bench bench) {
        traces.forEach(trace -> bench.judge(trace, effort));
    }
}
