package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The one number that a step may carry: its {@code xN}, its repeat count or its preset count. */
final class Quantities {
    private Quantities() {}

    /** The step's number, or 0 if it can have none. */
    static long of(Step step) {
        if (step instanceof Step.Call call) {
            return call.op().repeats()
                    ? call.times()
                    : call.op().signature().contains(Operand.COUNT) ? call.count() : 0;
        }
        return step instanceof Step.Repeat repeat ? repeat.count() : 0;
    }

    static boolean fits(Step step, long quantity) {
        long most = step instanceof Step.Call call ? (call.op().repeats() ? Limits.TIMES : Limits.COUNT) : Limits.STEPS;
        return of(step) > 0 && quantity > 0 && quantity <= most;
    }

    /** The trace with the numbers of some steps changed by so much. A step whose number does not then fit is dropped. */
    static Trace shift(Trace trace, Map<Integer, Long> changes) {
        return Edit.each(trace, (i, step) -> {
            Long change = changes.get(i);
            if (change == null) {
                return List.of(step);
            }
            long quantity = of(step) + change;
            return fits(step, quantity) ? List.of(with(step, quantity)) : List.of();
        });
    }

    private static Step with(Step step, long quantity) {
        if (step instanceof Step.Repeat repeat) {
            return new Step.Repeat((int) quantity, repeat.index(), repeat.body(), repeat.line());
        }
        Step.Call call = (Step.Call) step;
        return call.op().repeats()
                ? call.times(quantity)
                : call.withOperands(List.of(call.subject(), Long.toString(quantity)));
    }

    /** Amounts to take off a number: large ones first, and in steps of each power of two, since boundaries recur at those. */
    static List<Long> reductions(long quantity) {
        Set<Long> amounts = new LinkedHashSet<>(List.of(quantity - 1, quantity - 2, quantity / 2 + 1, quantity / 2));
        for (long power = Long.highestOneBit(quantity); power > 0; power /= 2) {
            amounts.add(power);
        }
        amounts.removeIf(amount -> amount <= 0 || amount >= quantity);
        return List.copyOf(amounts);
    }
}
