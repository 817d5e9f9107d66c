package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A set-up, and a call that follows it, which is to be the first in a thread. */
record Opening(List<Step> setUp, Call call) implements Serializable {
    /** Every schedule repeats the set-up. */
    private static final int MOST_STEPS = 160;

    private static final long MOST_CALLS = 1_500;

    /** A hook may run on a thread, where each of its calls adds schedules. */
    private static final long MOST_CALLS_IN_HOOK = 8;

    /** An opening, made ready for other threads to join. */
    record Started(Call call, Draft draft, Rivals rivals, List<String> objects) {}

    /** The start of a trace, as far as it can be a set-up. It has no repeat in it. */
    static List<Step> usableStart(ValidTrace trace) {
        List<Step> steps = new ArrayList<>();
        long calls = 0;
        for (Step step : trace.steps()) {
            List<Call> inside = Names.calls(List.of(step));
            long more = inside.stream().mapToLong(Call::times).sum();
            calls += more;
            if (steps.size() == MOST_STEPS
                    || calls > MOST_CALLS
                    || (step instanceof Step.Hook && more > MOST_CALLS_IN_HOOK)
                    || inside.stream().anyMatch(Call::misuse)) {
                break;
            }
            steps.add(step);
        }
        return steps;
    }

    /** The opening at one call of a step, counting from 1. */
    static Opening at(List<Step> steps, int step, long call) {
        List<Step> setUp = new ArrayList<>(steps.subList(0, step));
        Call whole = (Call) steps.get(step);
        if (call > 1) {
            setUp.add(whole.times(call - 1));
        }
        return new Opening(setUp, whole.times(1));
    }

    List<Step> steps() {
        return Stream.concat(setUp.stream(), Stream.of(call)).toList();
    }

    /** There is nothing to start if the call is about no object, or cannot stand in a thread. */
    Optional<Started> start(Descriptor target, SplittableRandom random) {
        Validity state = Validity.of(setUp);
        Names names = new Names(setUp, List.of(call), state);
        List<String> objects =
                names.of(Operand.OBJECT).stream().filter(state::isMortal).toList();
        if (objects.isEmpty() || !Rivals.operations(target).contains(call.op())) {
            return Optional.empty();
        }
        Rivals rivals = new Rivals(target, names, objects.get(0), random);
        return Optional.of(new Draft(
                        target, setUp, objects.get(0), rivals.oneOf(objects), List.of(rivals.inPool(List.of(call)))))
                .filter(Draft::isValid)
                .map(draft -> new Started(call, draft, rivals, objects));
    }
}
