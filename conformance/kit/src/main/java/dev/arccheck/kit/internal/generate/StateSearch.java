package dev.arccheck.kit.internal.generate;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One search. A state is reached by its shortest trace, so each transition is that trace and one more step. */
record StateSearch(Profile profile, String origin, List<Step> start, Bounds bounds) implements Batch {
    static final String FIRST = "o";
    static final long CHEAP_CALLS = 2_000;

    private static final int MOST_DEAD_ENDS = 50;
    private static final long MOST_TRANSITIONS = 2_000_000;

    /** For a start that takes hundreds of thousands of retains to reach, each time. */
    private static final long MOST_COSTLY_TRANSITIONS = 60;

    @Override
    public void run(BatchContext context) {
        boolean costly = start.stream().anyMatch(step -> step instanceof Call call && call.times() > CHEAP_CALLS);
        long budget = costly ? MOST_COSTLY_TRANSITIONS : MOST_TRANSITIONS;
        Deque<List<Step>> frontier = new ArrayDeque<>(List.of(start));
        Set<Object> seen = new HashSet<>(Set.of(ModelState.after(start, profile).key()));
        long transitions = 0;
        List<Verdict> deadEnds = new ArrayList<>();
        // The context ends a batch by throwing.
        Optional<String> stop = Optional.of("the run stopped first");
        try {
            while (!frontier.isEmpty() && deadEnds.size() < MOST_DEAD_ENDS && transitions < budget) {
                List<Step> path = frontier.remove();
                for (Call step : transitions(ModelState.after(path, profile), path.size(), context.target())) {
                    List<Step> longer =
                            Stream.concat(path.stream(), Stream.of(step)).toList();
                    Optional<ValidTrace> runnable = context.target().runnable(Trace.of(longer));
                    if (runnable.isEmpty()) {
                        continue; // It is outside the target's contract.
                    }
                    Verdict verdict = context.judge(runnable.get(), Depth.QUICK);
                    transitions++;
                    if (!(verdict instanceof Verdict.Passed)) {
                        deadEnds.add(verdict);
                        continue;
                    }
                    ModelState next = ModelState.after(longer, profile);
                    if (next.counts().values().stream().allMatch(bounds::admits) && seen.add(next.key())) {
                        frontier.add(longer);
                    }
                }
            }
            String limit = transitions < budget
                    ? "it stops after " + MOST_DEAD_ENDS + " transitions that do not pass"
                    : String.format(
                            Locale.ROOT,
                            "it stops after %,d transitions%s",
                            budget,
                            costly ? " where each takes so many calls" : "");
            stop = frontier.isEmpty() ? Optional.empty() : Optional.of(limit);
        } finally {
            List<String> gaps =
                    Stream.concat(described(deadEnds), stop.stream()).toList();
            context.bounded(new Search("from " + origin + ": " + bounds, seen.size(), transitions, gaps));
        }
    }

    private static Stream<String> described(List<Verdict> deadEnds) {
        return deadEnds.stream()
                .collect(groupingBy(
                        verdict -> verdict instanceof Verdict.Inconclusive undecided
                                ? "undecided (" + undecided.reason() + ")"
                                : "failing",
                        LinkedHashMap::new,
                        counting()))
                .entrySet()
                .stream()
                .map(kind -> "nothing was searched beyond " + kind.getValue()
                        + (kind.getValue() == 1 ? " transition that was " : " transitions that were ") + kind.getKey());
    }

    private List<Call> transitions(ModelState state, int depth, Descriptor target) {
        List<Call> steps = new ArrayList<>();
        if (state.objects().size() < bounds.objects()) {
            steps.add(Call.of(Op.ALLOC, FIRST + depth));
        }
        state.objects().forEach((object, layout) -> {
            steps.add(Call.of(Op.RETAIN, object));
            steps.add(Call.of(Op.RELEASE, object));
            if (layout.form() == ObjectState.Form.PACKED && target.supports(Trait.RAW)) {
                steps.add(Call.of(Op.SET_CLASS, object, Words.of(Trait.RAW)));
            }
        });
        String free = state.slots().size() < bounds.slots() ? "w" + depth : null;
        List<String> values = Stream.concat(state.objects().keySet().stream(), Stream.of(Words.NIL))
                .toList();
        if (free != null) {
            values.forEach(value -> steps.add(Call.of(Op.INIT_WEAK, free, value)));
        }
        // Slots with the same content differ only in name.
        Set<String> contents = new HashSet<>();
        state.slots().forEach((slot, content) -> {
            if (contents.add(content)) {
                values.forEach(value -> steps.add(Call.of(Op.STORE_WEAK, slot, value)));
                steps.add(Call.of(Op.LOAD_WEAK_RETAINED, slot));
                steps.add(Call.of(Op.DESTROY_WEAK, slot));
                if (free != null) {
                    steps.add(Call.of(Op.COPY_WEAK, free, slot));
                    steps.add(Call.of(Op.MOVE_WEAK, free, slot));
                }
            }
        });
        steps.removeIf(step -> !target.supports(step.op()));
        return steps;
    }
}
