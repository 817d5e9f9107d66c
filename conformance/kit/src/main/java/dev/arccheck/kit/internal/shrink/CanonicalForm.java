package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The canonical form of a trace, and the order in which a smaller trace comes first. */
@SuppressWarnings("EnumOrdinal") // operations, traits and policies are declared plainest first
final class CanonicalForm {
    /** Presets, threads and blocks come before length, because only some targets have them. Past length, plainer operations win. */
    static final Comparator<Trace> SMALLER = Comparator.<Trace>comparingLong(
                    trace -> sum(trace, step -> isPreset(step) ? 1 : 0))
            .thenComparingLong(Trace::callsInThreads)
            .thenComparingLong(trace -> sum(
                    trace,
                    step -> step instanceof Step.Parallel block
                            ? 1 + Trace.of(List.of(block)).size()
                            : 0))
            .thenComparingLong(trace -> sum(trace, step -> Blocks.makesOne(step) ? 1 : 0))
            .thenComparingLong(CanonicalForm::length)
            .thenComparingLong(trace -> sum(trace, CanonicalForm::weight))
            .thenComparingLong(trace -> sum(trace, step -> Math.min(Quantities.of(step), Limits.CALLS)))
            .thenComparing(CanonicalForm::shape, Arrays::compare)
            .thenComparing(CanonicalForm::numbersFromTheEnd, Arrays::compare)
            .thenComparing(trace -> trace.withSchedule(null).toString());

    private static final Map<Operand, String> LETTERS = Map.of(
            Operand.SLOT,
            "wxyz",
            Operand.VARIABLE,
            "vu",
            Operand.POOL,
            "pqrs",
            Operand.KEY,
            "klmn",
            Operand.STRUCT,
            "t");

    private CanonicalForm() {}

    static boolean isPreset(Step step) {
        return step instanceof Step.Call call && call.op().signature().contains(Operand.COUNT);
    }

    private static long sum(Trace trace, ToLongFunction<Step> measure) {
        return trace.allSteps().stream().mapToLong(measure).sum();
    }

    /** A repeat counts as two of its rounds, so that rolling up two rounds gains no length. */
    private static long length(Trace trace) {
        return trace.size()
                + sum(
                        trace,
                        step -> step instanceof Step.Repeat repeat
                                ? repeat.body().size() - 1
                                : 0);
    }

    /** So the last step of a climb is the single one that crosses the boundary. */
    private static long[] numbersFromTheEnd(Trace trace) {
        List<Step> steps = trace.allSteps();
        Collections.reverse(steps);
        return steps.stream().mapToLong(Quantities::of).toArray();
    }

    private static long weight(Step step) {
        if (!(step instanceof Step.Call call)) {
            return Op.values().length
                    + (step instanceof Step.Hook hook && hook.callback() == Callback.DESTRUCT ? 1L : 0L);
        }
        long weight = call.op().ordinal()
                + (call.misuse() ? 1 : 0)
                + call.traits().stream().mapToLong(trait -> 1 + trait.ordinal()).sum();
        for (int i = 0; i < call.operands().size(); i++) {
            weight += call.operand(i).equals(Words.NULL_KEY) ? 1 : 0;
            weight += call.op().operand(i) == Operand.POLICY ? call.policy().ordinal() : 0;
            weight += call.op().operand(i) == Operand.VALUE && call.names(i) ? 1 : 0;
        }
        return weight;
    }

    private static long[] shape(Trace trace) {
        return trace.allSteps().stream().mapToLong(CanonicalForm::weight).toArray();
    }

    /** Tidies a trace, and names everything by its kind and first appearance. */
    static Trace of(Trace trace) {
        Map<String, String> names = new HashMap<>();
        Map<String, Integer> used = new HashMap<>();
        Trace tidy = tidy(trace);
        Edit.forEachName(
                tidy,
                (name, kind) -> names.computeIfAbsent(Edit.stem(name), unused -> {
                    String letters = LETTERS.getOrDefault(kind, "abcdefgh");
                    int number = used.merge(letters, 1, Integer::sum) - 1;
                    return number < letters.length()
                            ? letters.substring(number, number + 1)
                            : letters.substring(0, 1) + (number + 1);
                }));
        return Edit.rename(tidy, name -> names.getOrDefault(name, name));
    }

    /** Drops the blocks that are empty, and sorts traits. */
    static Trace tidy(Trace trace) {
        return Edit.each(trace, (i, step) -> tidy(step));
    }

    private static List<Step> tidy(Step step) {
        if (step instanceof Step.Call call) {
            return List.of(call.traits().size() < 2 ? call : call.withTraits(call.traits()));
        }
        List<List<Step>> blocks =
                step.blocks().stream().filter(block -> !block.isEmpty()).toList();
        return blocks.isEmpty() ? List.of() : List.of(step.withBlocks(blocks));
    }
}
