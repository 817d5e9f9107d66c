package dev.arccheck.kit.internal.shrink;

import static java.util.stream.Collectors.toSet;

import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Candidates in which many like steps, which only fill a table or move a count, are written as one. */
final class Crowds {
    static final int FEWEST = 5;
    private static final int LONGEST_PERIOD = 6;

    private Crowds() {}

    /** Each run of equal calls as one bulk step, and each few that come round again and again as a repeat. */
    static Stream<Trace> inBulk(Trace trace) {
        Trace inner = Edit.each(
                trace,
                (i, step) -> List.of(
                        step instanceof Step.Repeat
                                ? step
                                : step.withBlocks(step.blocks().stream()
                                        .map(Crowds::inBulk)
                                        .toList())));
        return Stream.of(inner.withSteps(inBulk(inner.steps())));
    }

    private static List<Step> inBulk(List<Step> block) {
        List<Step> merged = new ArrayList<>();
        for (Step step : block) {
            if (step instanceof Call call
                    && call.op().repeats()
                    && !merged.isEmpty()
                    && merged.get(merged.size() - 1) instanceof Call last
                    && areAlike(last.times(1), call.times(1))) {
                merged.set(merged.size() - 1, last.times(last.times() + call.times()));
            } else {
                merged.add(step);
            }
        }
        List<Step> steps = new ArrayList<>();
        for (int from = 0; from < merged.size(); ) {
            int period = 1;
            while (period <= LONGEST_PERIOD && rounds(merged, from, period) < FEWEST) {
                period++;
            }
            if (period > LONGEST_PERIOD) {
                steps.add(merged.get(from++));
                continue;
            }
            int rounds = rounds(merged, from, period);
            steps.add(new Step.Repeat(rounds, "i", merged.subList(from, from + period), Step.NO_LINE));
            from += rounds * period;
        }
        return steps;
    }

    private static int rounds(List<Step> steps, int from, int period) {
        int end = from + period;
        while (end < steps.size() && areAlike(steps.get(end), steps.get(end - period))) {
            end++;
        }
        return (end - from) / period;
    }

    private static boolean areAlike(Step one, Step other) {
        return one instanceof Call first
                && other instanceof Call second
                && first.at(Step.NO_LINE).equals(second.at(Step.NO_LINE));
    }

    /** For each operation that one block has many calls of. */
    static Stream<Trace> rolled(Trace trace) {
        List<List<Step>> blocks = new ArrayList<>(trace.threads());
        blocks.add(0, trace.steps());
        return blocks.stream().flatMap(block -> {
            Set<String> special = new HashSet<>();
            trace.threads().stream()
                    .filter(thread -> !thread.equals(block))
                    .forEach(thread -> special.addAll(Edit.names(Trace.of(thread))));
            return Edit.callsByOperation(block).stream().flatMap(calls -> rolled(trace, calls, special));
        });
    }

    /** The crowd is the names at the positions where most of the calls differ. */
    private static Stream<Trace> rolled(Trace trace, List<Call> calls, Set<String> special) {
        List<Integer> varying = IntStream.range(0, calls.get(0).op().signature().size())
                .filter(position -> calls.get(0).op().operand(position).isName()
                        && 2
                                        * calls.stream()
                                                .map(call -> call.operand(position))
                                                .distinct()
                                                .count()
                                > calls.size())
                .boxed()
                .toList();
        List<List<String>> members = calls.stream()
                .map(call -> varying.stream()
                        .filter(call::names)
                        .map(call::operand)
                        .filter(name -> !special.contains(name))
                        .toList())
                .filter(names -> !names.isEmpty())
                .distinct()
                .toList();
        if (members.size() < FEWEST) {
            return Stream.of();
        }
        Set<String> crowd = members.stream().flatMap(List::stream).collect(toSet());
        // Those that are dropped may have filled more than one place each.
        return IntStream.of(0, members.size() / 2, members.size() - 1)
                .boxed()
                .flatMap(model -> IntStream.of(members.size(), 2 * members.size())
                        .mapToObj(size -> rolled(trace, crowd, members.get(model), size)));
    }

    private static Trace rolled(Trace trace, Set<String> crowd, List<String> model, int size) {
        Trace alone = Edit.dropNames(
                trace, crowd.stream().filter(name -> !model.contains(name)).toList());
        return Edit.rename(
                alone.withSteps(repeated(alone.steps(), model, size)),
                name -> model.contains(name) ? name + "[i]" : name);
    }

    /** Each run of steps that mention the model's names becomes a repeat. */
    private static List<Step> repeated(List<Step> block, List<String> model, int size) {
        List<Step> steps = new ArrayList<>();
        List<Step> body = new ArrayList<>();
        for (Step step : block) {
            if (!(step instanceof Step.Parallel) && !Collections.disjoint(model, Edit.names(step))) {
                if (!body.isEmpty()) {
                    steps.remove(steps.size() - 1);
                }
                body.add(step);
                steps.add(new Step.Repeat(size, "i", body, Step.NO_LINE));
            } else {
                body.clear();
                steps.add(
                        step instanceof Step.Parallel
                                ? step.withBlocks(step.blocks().stream()
                                        .map(thread -> repeated(thread, model, size))
                                        .toList())
                                : step);
            }
        }
        return steps;
    }
}
