package dev.arccheck.kit.internal.generate;

import dev.arccheck.model.Needs;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A trace that is built step by step, and stays valid because it turns down each step that would not be. */
public final class ValidSteps {
    private static final Set<Capability> FOR_DEAD_OBJECTS = EnumSet.of(Capability.COUNTS, Capability.DEAD_OBJECTS);

    private final List<Step> steps = new ArrayList<>();
    private final List<Step> unrolled = new ArrayList<>();
    private final Predicate<Needs> affordable;
    private final boolean takesDeadObjects;
    private Validity validity = new Validity();

    /** Starts an empty trace, which will never need more than {@code affordable} accepts. */
    public ValidSteps(Predicate<Needs> affordable) {
        this.affordable = affordable;
        takesDeadObjects = affordable.test(Needs.of(List.of(Step.Call.of(Op.RETAIN_IF_LIVE, "a"))));
    }

    /** Appends all of these top-level steps, or none. */
    public boolean offer(List<Step> more) {
        if (more.isEmpty()) {
            return true;
        }
        if (isPlainlyUndefined(more.get(0)) || !affordable.test(Needs.of(more))) {
            return false;
        }
        try {
            List<Step> written = Unroller.unroll(more);
            written.forEach(validity::admit);
            if (affordable.test(Needs.of(List.of(), validity.reliances()))) {
                steps.addAll(more);
                unrolled.addAll(written);
                return true;
            }
        } catch (InvalidTraceException refused) {
            // As for a step that needs too much.
        }
        validity = new Validity();
        unrolled.forEach(validity::admit);
        return false;
    }

    /** A refusal costs a pass over the whole trace, so the commonest are told apart without asking for one. */
    private boolean isPlainlyUndefined(Step step) {
        if (!(step instanceof Step.Call call)
                || call.misuse()
                || call.op() == Op.EXPECT
                || call.op() == Op.PEEK_WEAK
                || mayNameTheDead(call)) {
            return false;
        }
        return IntStream.range(0, call.operands().size()).filter(call::names).anyMatch(i -> switch (call.op()
                .operand(i)) {
            case OBJECT, VALUE -> !validity.isUsable(call.operand(i)) || isOverreleased(call);
            case SLOT ->
                !validity.isInitialized(call.operand(i))
                        && !(i == 0 && Footprint.of(call.op()).opensSlot());
            case POOL -> call.op() == Op.POP && !validity.openPools().contains(call.subject());
            case NEW_OBJECT, VARIABLE, STRUCT, KEY, POLICY, IVAR, COUNT, TRAITS -> false;
        });
    }

    private boolean mayNameTheDead(Step.Call call) {
        return call.op() == Op.SURPLUS_RELEASE
                || (call.op().capability().filter(FOR_DEAD_OBJECTS::contains).isPresent() && takesDeadObjects);
    }

    private boolean isOverreleased(Step.Call call) {
        return validity.isMortal(call.subject())
                && validity.owned(call.subject()) + Footprint.of(call).subjectGain() < 0;
    }

    /** What is known after the steps so far. */
    public Validity validity() {
        return validity;
    }

    /** The steps so far, which need not be checked again. */
    ValidTrace trace() {
        return new ValidTrace(Trace.of(steps), List.copyOf(unrolled), Needs.of(steps, validity.reliances()));
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }
}
