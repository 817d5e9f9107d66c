package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Candidates with less in their threads. */
final class Threads {
    private Threads() {}

    /** Without the steps that had not begun when the rule was broken, if it was broken before the threads had ended. */
    static Stream<Trace> upTo(Failure failure) {
        Set<Integer> begun = new HashSet<>();
        for (Event event : failure.history()
                .subList(
                        0,
                        Math.min(failure.history().size(), failure.violation().position() + 1))) {
            if (event instanceof Event.Call call) {
                begun.add(call.step().line());
            }
        }
        Trace cut = Edit.drop(failure.trace(), (i, step) -> step instanceof Step.Call && !begun.contains(step.line()));
        return Stream.of(Edit.repair(cut));
    }

    /** The first steps of a thread moved into the set-up, the most first, or its last step moved to after the threads. */
    static Stream<Trace> moves(Trace trace) {
        return IntStream.range(0, trace.threads().size()).boxed().flatMap(thread -> {
            List<Step> steps = trace.threads().get(thread);
            Stream<Trace> whole = Stream.iterate(
                            steps.size(), count -> count > 0, count -> count > 4 ? count / 2 : count - 1)
                    .map(count -> hoisted(trace, thread, count));
            return Stream.of(whole, splits(trace, thread), postponed(trace, thread))
                    .flatMap(Function.identity());
        });
    }

    /** The trace with any one thread replaced by one of its options. */
    static Stream<Trace> eachReplaced(Trace trace, Function<List<Step>, Stream<List<Step>>> options) {
        return IntStream.range(0, trace.threads().size())
                .boxed()
                .flatMap(thread -> options.apply(trace.threads().get(thread))
                        .map(steps -> moved(trace, thread, List.of(), steps, List.of())));
    }

    /** A pool that the thread pops later stays in it. */
    private static Trace hoisted(Trace trace, int thread, int count) {
        List<Step> steps = trace.threads().get(thread);
        List<Step> rest = new ArrayList<>(steps.subList(count, steps.size()));
        List<Step> before = new ArrayList<>(steps.subList(0, count));
        List<Step> stay = before.stream()
                .filter(step -> step instanceof Step.Call call
                        && call.op() == Op.PUSH
                        && rest.stream().anyMatch(later -> Edit.names(later).contains(call.subject())))
                .toList();
        before.removeAll(stay);
        rest.addAll(0, stay);
        return moved(trace, thread, before, rest, List.of());
    }

    /** Some of the calls of a bulk step, if nothing but a push comes before it. */
    private static Stream<Trace> splits(Trace trace, int thread) {
        List<Step> steps = trace.threads().get(thread);
        int first = steps.size() > 1 && steps.get(0) instanceof Step.Call call && call.op() == Op.PUSH ? 1 : 0;
        if (!(steps.get(first) instanceof Step.Call bulk)) {
            return Stream.of();
        }
        return Quantities.reductions(bulk.times()).stream().map(amount -> {
            List<Step> rest = new ArrayList<>(steps);
            rest.set(first, bulk.times(bulk.times() - amount));
            return moved(trace, thread, List.of(bulk.times(amount)), rest, List.of());
        });
    }

    private static Stream<Trace> postponed(Trace trace, int thread) {
        List<Step> steps = trace.threads().get(thread);
        List<Step> rest = steps.subList(0, steps.size() - 1);
        Step last = steps.get(rest.size());
        Stream<Trace> parts = last instanceof Step.Call bulk
                ? Quantities.reductions(bulk.times()).stream()
                        .map(amount -> moved(
                                trace,
                                thread,
                                List.of(),
                                Stream.concat(rest.stream(), Stream.of(bulk.times(bulk.times() - amount)))
                                        .toList(),
                                List.of(bulk.times(amount).at(Step.NO_LINE))))
                : Stream.of();
        return Stream.concat(Stream.of(moved(trace, thread, List.of(), rest, List.of(last))), parts);
    }

    private static Trace moved(Trace trace, int thread, List<Step> before, List<Step> rest, List<Step> after) {
        List<Step> steps = new ArrayList<>();
        for (Step step : trace.steps()) {
            if (step instanceof Step.Parallel block) {
                List<List<Step>> threads = new ArrayList<>(block.threads());
                threads.set(thread, rest);
                steps.addAll(before);
                steps.add(block.withBlocks(threads));
                steps.addAll(after);
            } else {
                steps.add(step);
            }
        }
        return trace.withSteps(steps);
    }
}
