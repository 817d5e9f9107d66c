package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Unroller;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Candidates that change several steps at once, for failures that no single change preserves. */
final class Rearrangements {
    /** A round of a repeat costs far more to run than one call of a bulk step, or a preset. */
    private static final int MOST_ROUNDS_FROM_A_CALL = 1_000;

    private Rearrangements() {}

    /** One step dropped, and its effect folded into the number of another: a merge, or a retain against a release. */
    static Stream<Trace> merges(Trace trace) {
        List<Step> steps = trace.allSteps();
        return pairs(steps.size()).flatMap(pair -> {
            Step gone = steps.get(pair[0]);
            Step kept = steps.get(pair[1]);
            long amount = Math.max(1, Quantities.of(gone));
            boolean related = kept instanceof Step.Repeat
                    ? gone instanceof Step.Repeat || amount <= MOST_ROUNDS_FROM_A_CALL
                    : !Collections.disjoint(Edit.names(gone), Edit.names(kept));
            return Stream.of(amount, -amount)
                    .filter(change -> related && Quantities.fits(kept, Quantities.of(kept) + change))
                    .map(change ->
                            Edit.drop(Quantities.shift(trace, Map.of(pair[1], change)), (i, step) -> i == pair[0]));
        });
    }

    /** Two numbers lowered together, as the two sides of a climb must be. */
    static Stream<Trace> lowerings(Trace trace) {
        List<Step> steps = trace.allSteps();
        return pairs(steps.size()).flatMap(pair -> {
            long least = Math.min(Quantities.of(steps.get(pair[0])), Quantities.of(steps.get(pair[1])));
            return pair[0] > pair[1] || least < 2
                    ? Stream.of()
                    : Quantities.reductions(least).stream()
                            .map(amount -> Quantities.shift(trace, Map.of(pair[0], -amount, pair[1], -amount)));
        });
    }

    /** Some of one number moved to an earlier one, where only their sum matters. A repeat takes only from another, since its rounds cost far more to run. */
    static Stream<Trace> transfers(Trace trace) {
        List<Step> steps = trace.allSteps();
        return pairs(steps.size())
                .filter(pair -> pair[0] < pair[1])
                .filter(pair ->
                        !(steps.get(pair[0]) instanceof Step.Repeat) || steps.get(pair[1]) instanceof Step.Repeat)
                .flatMap(pair -> Quantities.reductions(Quantities.of(steps.get(pair[1]))).stream()
                        .filter(amount ->
                                Quantities.fits(steps.get(pair[0]), Quantities.of(steps.get(pair[0])) + amount))
                        .map(amount -> Quantities.shift(trace, Map.of(pair[0], amount, pair[1], -amount))));
    }

    /** The null key given a name, wherever it is used. */
    static Stream<Trace> namedKeys(Trace trace) {
        return Stream.of(Edit.each(
                trace,
                (i, step) -> List.of(
                        step instanceof Call call
                                ? call.withOperands(call.operands().stream()
                                        .map(word -> word.equals(Words.NULL_KEY) ? "named" : word)
                                        .toList())
                                : step)));
    }

    /** The first step of a hook moved to the start of the trace. */
    static Stream<Trace> hoists(Trace trace) {
        List<Step> steps = trace.allSteps();
        return IntStream.range(1, steps.size())
                .filter(i -> steps.get(i - 1) instanceof Step.Hook)
                .mapToObj(i -> trace.withSteps(
                        Stream.concat(Stream.of(steps.get(i)), Edit.replace(trace, i, List.of()).steps().stream())
                                .toList()));
    }

    /** Two repeats that follow each other, as one. */
    static Stream<Trace> fusions(Trace trace) {
        return IntStream.range(1, trace.steps().size()).boxed().flatMap(i -> {
            List<Step> steps = new ArrayList<>(trace.steps());
            if (!(steps.get(i - 1) instanceof Step.Repeat first)
                    || !(steps.remove((int) i) instanceof Step.Repeat second)) {
                return Stream.of();
            }
            steps.set(
                    i - 1,
                    first.withBlocks(List.of(Stream.concat(first.body().stream(), second.body().stream())
                            .toList())));
            return Stream.of(trace.withSteps(steps));
        });
    }

    static Stream<Trace> droppedPairs(Trace trace) {
        return pairs(trace.allSteps().size())
                .filter(pair -> pair[0] < pair[1])
                .map(pair -> Edit.drop(trace, (i, step) -> i == pair[0] || i == pair[1]));
    }

    /** One name replaced by another of its kind, less the step that made it. */
    static Stream<Trace> unifications(Trace trace) {
        Map<String, List<Object>> kinds = new LinkedHashMap<>();
        Edit.forEachName(
                trace,
                (name, kind) -> kinds.putIfAbsent(
                        Edit.stem(name), List.of(kind.isObject() ? Operand.OBJECT : kind, name.endsWith("]"))));
        List<String> names = List.copyOf(kinds.keySet());
        return pairs(names.size())
                .filter(pair -> Objects.equals(kinds.get(names.get(pair[0])), kinds.get(names.get(pair[1]))))
                .map(pair -> Edit.rename(trace, name -> name.equals(names.get(pair[0])) ? names.get(pair[1]) : name))
                .map(unified -> Edit.repair(Edit.drop(unified, (i, step) -> copiesOntoItself(step))));
    }

    /** Inside a block, where a repair would drop the whole block. */
    private static boolean copiesOntoItself(Step step) {
        return step instanceof Call call
                && (call.op() == Op.COPY_WEAK || call.op() == Op.MOVE_WEAK)
                && call.subject().equals(call.operand(1));
    }

    /** One member of a family replaced by an earlier one, so that the family can then be smaller. */
    static Stream<Trace> earlierMembers(Trace trace) {
        String text = trace.toString();
        return Pattern.compile("\\w+\\[([0-9]+)]").matcher(text).results().flatMap(member -> {
            long index = Long.parseLong(member.group(1));
            return Quantities.reductions(index + 1).stream()
                    .map(amount -> TraceParser.parse(
                            text.replace(member.group(), Edit.stem(member.group()) + "[" + (index - amount) + "]")));
        });
    }

    /** A class change folded into the alloc of its object. */
    static Stream<Trace> classAtAlloc(Trace trace) {
        return trace.allSteps().stream()
                .flatMap(step -> step instanceof Call call && call.op() == Op.SET_CLASS ? Stream.of(call) : Stream.of())
                .map(change -> Edit.each(trace, (i, step) -> {
                    boolean makes = step instanceof Call call
                            && call.op() == Op.ALLOC
                            && call.subject().equals(change.subject());
                    return step.equals(change) ? List.of() : List.of(makes ? change.withOp(Op.ALLOC) : step);
                }));
    }

    /** One top-level step moved to another place. */
    static Stream<Trace> moves(Trace trace) {
        return pairs(trace.steps().size()).map(pair -> {
            List<Step> steps = new ArrayList<>(trace.steps());
            steps.add(pair[1], steps.remove(pair[0]));
            return trace.withSteps(steps);
        });
    }

    /** Each repeat written out, with plain names. */
    static Stream<Trace> unrollings(Trace trace) {
        if (trace.allSteps().stream().noneMatch(step -> step instanceof Step.Repeat || Edit.isIndexed(step))) {
            return Stream.of();
        }
        String text = trace.withSteps(Unroller.unroll(trace.steps())).toString();
        return Stream.of(TraceParser.parse(text.replace('[', '_').replace("]", "")));
    }

    /** The top-level steps that differ only in their first operand, as one repeat in the place of the last. */
    static Stream<Trace> rollings(Trace trace) {
        Map<List<Object>, List<Integer>> alike = new LinkedHashMap<>();
        for (int i = 0; i < trace.steps().size(); i++) {
            if (trace.steps().get(i) instanceof Call call && !call.operands().isEmpty() && !Edit.isIndexed(call)) {
                alike.computeIfAbsent(
                                List.of(
                                        call.op(),
                                        call.operands()
                                                .subList(1, call.operands().size())),
                                unused -> new ArrayList<>())
                        .add(i);
            }
        }
        return alike.values().stream()
                .filter(places -> places.size() > 2)
                .flatMap(places -> Stream.of(places.get(0), places.get(places.size() - 1))
                        .map(place -> roll(trace, places, place)));
    }

    private static Trace roll(Trace trace, List<Integer> places, int place) {
        String family = "rolled";
        Map<String, String> members = new HashMap<>();
        places.forEach(
                i -> members.putIfAbsent(((Call) trace.steps().get(i)).subject(), family + "[" + members.size() + "]"));
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < trace.steps().size(); i++) {
            if (i == place) {
                Call call = (Call) trace.steps().get(i);
                List<String> operands = new ArrayList<>(call.operands());
                operands.set(0, family + "[i]");
                steps.add(new Step.Repeat(places.size(), "i", List.of(call.withOperands(operands)), call.line()));
            } else if (!places.contains(i)) {
                steps.add(trace.steps().get(i));
            }
        }
        return Edit.rename(trace.withSteps(steps), name -> members.getOrDefault(name, name));
    }

    /** Every ordered pair of different numbers below {@code size}. */
    private static Stream<int[]> pairs(int size) {
        return IntStream.range(0, size * size)
                .mapToObj(n -> new int[] {n / size, n % size})
                .filter(pair -> pair[0] != pair[1]);
    }
}
