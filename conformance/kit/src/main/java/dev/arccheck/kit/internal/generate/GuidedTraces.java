package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.judge.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Generated traces, half of which vary one that took a new path through the target's code. A path that came late is a
 * rare one, so the latest are varied most. Where the code cannot be seen, every trace is drawn anew.
 */
record GuidedTraces(long seed, int count) implements Batch {
    @Override
    public void run(BatchContext context) {
        Dice dice = new Dice(seed);
        Optional<CodeRecorder> recorder = context.recorder();
        // What the worker has run before must not decide which traces are drawn.
        recorder.ifPresent(CodeRecorder::startAfresh);
        List<Plan> kept = new ArrayList<>();
        long reached = 0;
        for (int left = count; left > 0; left--) {
            Plan plan = Generator.plan(context.target(), dice);
            if (!kept.isEmpty() && dice.oneIn(2)) {
                plan = kept.get(kept.size() - dice.between(1, dice.between(1, kept.size())))
                        .varied(plan, dice);
            }
            Verdict verdict = context.judge(plan.trace(context.target()), Depth.QUICK);
            long before = reached;
            reached = recorder.map(CodeRecorder::count).orElse(0L);
            // One that fails would only be varied into the same failure.
            if (reached > before && verdict instanceof Verdict.Passed) {
                kept.add(plan);
            }
        }
    }
}
