package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Generated traces, half of which vary one that took a new path through the target's code. A path that came late is a
 * rare one, so the latest are varied most. Where the code cannot be seen, every trace is drawn anew.
 */
record GuidedTraces(long seed, int count) implements Batch {
    /** A plan with a climb of a million retains can be varied a thousand times, so such variants share a number of calls. */
    private static final long MOST_CALLS_IF_CHEAP = 20_000;

    private static final long CALLS_FOR_COSTLY_VARIANTS = 20_000_000;

    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        Optional<CodeRecorder> recorder = context.recorder();
        // What the worker has run before must not decide which traces are drawn.
        recorder.ifPresent(CodeRecorder::startAfresh);
        List<Plan> kept = new ArrayList<>();
        long reached = 0;
        long costlyCalls = 0;
        for (int left = count; left > 0; left--) {
            Plan plan = Generator.plan(context.target(), dice);
            boolean varies = !kept.isEmpty() && dice.oneIn(2);
            if (varies) {
                plan = kept.get(kept.size() - dice.between(1, dice.between(1, kept.size())))
                        .varied(plan, dice);
            }
            ValidTrace trace = plan.trace(context.target());
            long calls = Trace.calls(trace.steps());
            if (varies && calls > MOST_CALLS_IF_CHEAP) {
                if (costlyCalls > CALLS_FOR_COSTLY_VARIANTS) {
                    continue;
                }
                costlyCalls += calls;
            }
            Verdict verdict = context.judge(trace, Depth.QUICK);
            long before = reached;
            reached = recorder.map(CodeRecorder::count).orElse(0L);
            // One that fails would only be varied into the same failure.
            if (reached > before && verdict instanceof Verdict.Passed) {
                kept.add(plan);
            }
        }
    }
}
