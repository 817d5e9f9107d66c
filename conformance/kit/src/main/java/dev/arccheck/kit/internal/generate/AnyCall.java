package dev.arccheck.kit.internal.generate;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any operation at all, applied to a given object. The other moves are what programs do; this is what they might. */
final class AnyCall {
    private static final Set<Op> LEFT_OUT = EnumSet.of(
            Op.COLLECT,
            Op.SURPLUS_RELEASE,
            Op.EXPECT,
            Op.EXIT_THREAD,
            Op.PUSH,
            Op.POP,
            Op.OVERWRITE_WEAK,
            Op.RELEASE,
            Op.RELEASE_LOADED,
            Op.PRESET_COUNT,
            Op.PRESET_COUNT_FROM_ABOVE);

    private static final List<Op> OPS = Stream.of(Op.values())
            .filter(op -> !LEFT_OUT.contains(op)
                    && op.operand(0) != Operand.NEW_OBJECT
                    && !op.capability().equals(Optional.of(Capability.BLOCKS)))
            .toList();

    private AnyCall() {}

    /** A slot for it must have been made first, since a dying object can no longer be stored in one. */
    static void on(TraceBuilder trace, String object, @Nullable String slot) {
        Op op = trace.oneOf(OPS);
        if (!trace.target.supports(op)
                || !suits(trace, op, object)
                || (slot == null && op.signature().contains(Operand.SLOT))) {
            return;
        }
        boolean makesSlot = Footprint.of(op).opensSlot();
        List<String> operands = new ArrayList<>();
        for (Operand kind : op.signature()) {
            operands.addAll(
                    switch (kind) {
                        case OBJECT ->
                            List.of(
                                    op.needsIvars() && !trace.withIvars.contains(object)
                                            ? OwnerMoves.withIvars(trace)
                                            : object);
                        case VALUE ->
                            List.of(op.operand(0) == Operand.OBJECT && trace.isSelf(object) ? trace.other() : object);
                        case SLOT -> List.of(makesSlot && operands.isEmpty() ? trace.fresh("w") : requireNonNull(slot));
                        case VARIABLE -> List.of("v");
                        case STRUCT -> List.of("s");
                        case KEY -> List.of("k");
                        case POLICY ->
                            List.of(op.needsIvars() ? PropertyMoves.policy(trace) : OwnerMoves.policy(trace));
                        case IVAR -> List.of(Words.of(trace.oneOf(List.of(Ivars.Kind.values()))));
                        case TRAITS -> ObjectMoves.changeableTraits(trace);
                        case NEW_OBJECT, POOL, COUNT -> throw new IllegalStateException(op + " is left out");
                    });
        }
        if (op.usesPools()) {
            PoolMoves.ensurePool(trace);
        }
        if (trace.add(Step.Call.of(op).withOperands(operands)) && makesSlot) {
            trace.slots.add(operands.get(0));
        }
        if (trace.isSelf(object)
                && op.answer() == Answer.ARGUMENT
                && Footprint.of(op).subjectGain() > 0) {
            trace.add(Op.RELEASE, object);
        }
    }

    /** Saves proposing what is sure to be refused. Associations on immortals are objc4's own, not the contract's. */
    private static boolean suits(TraceBuilder trace, Op op, String object) {

        if (trace.isSelf(object)) {
            // Neither a pool nor a variable may be given an object that is dying.
            boolean pools = op.answer() == Answer.ARGUMENT && op.usesPools() && !op.accepts();
            return !pools && (op.signature().size() == 1 || op.operand(0) != Operand.VARIABLE);
        }
        return trace.target.level().includes(Level.OBJC4)
                || op.capability().filter(Capability.ASSOCIATIONS::equals).isEmpty();
    }
}
