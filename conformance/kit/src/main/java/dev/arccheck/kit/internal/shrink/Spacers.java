package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Candidates that leave each object at its address. A defect in a hash table, or in the choice of a lock, shows only at
 * some addresses, and to drop an allocation moves every later one.
 */
final class Spacers {

    private Spacers() {}

    /** Drops a range of steps, but for the allocations in it. */
    static Trace withoutUses(Trace trace, int from, int to) {
        return Edit.drop(trace, (i, step) -> i >= from && i < to && !isAlloc(step));
    }

    /** Each run of allocations whose objects are never used, as one repeat. */
    static Stream<Trace> rolled(Trace trace) {
        Set<String> unused = unused(trace);
        List<Step> steps = new ArrayList<>();
        List<Call> run = new ArrayList<>();
        for (Step step : trace.steps()) {
            if (step instanceof Call call
                    && isAlloc(call)
                    && call.traits().isEmpty()
                    && unused.contains(call.subject())) {
                run.add(call);
            } else {
                flush(run, steps);
                steps.add(step);
            }
        }
        flush(run, steps);
        return Stream.of(trace.withSteps(steps));
    }

    private static void flush(List<Call> run, List<Step> steps) {
        if (run.size() < Crowds.FEWEST) {
            steps.addAll(run);
        } else {
            steps.add(new Step.Repeat(
                    run.size(), "i", List.of(Call.of(Op.ALLOC, run.get(0).subject() + "[i]")), Step.NO_LINE));
        }
        run.clear();
    }

    /** The names that just one step mentions. */
    static Set<String> unused(Trace trace) {
        Map<String, Integer> mentions = new HashMap<>();
        Trace.walk(trace.steps(), step -> Edit.names(step).forEach(name -> mentions.merge(name, 1, Integer::sum)));
        mentions.values().removeIf(count -> count > 1);
        return mentions.keySet();
    }

    static boolean isAlloc(Step step) {
        return step instanceof Call call && call.op() == Op.ALLOC && !Edit.isIndexed(call);
    }
}
