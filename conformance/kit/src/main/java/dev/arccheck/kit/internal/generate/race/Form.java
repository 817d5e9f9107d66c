package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An operation with its fixed word, if it takes a policy or a kind of ivar.
 *
 * @param isShared whether threads may use it on the same cell. If not, each uses it on cells of its own
 */
record Form(Op op, String word, boolean isShared) {
    Form shared() {
        return new Form(op, word, true);
    }

    /** The operations that a thread is free to draw. It makes the pools and objects that they need. */
    static List<Op> operations(Descriptor target) {
        return Stream.of(Op.values())
                .filter(op -> target.supports(op) && isFree(op))
                .toList();
    }

    private static boolean isFree(Op op) {
        Footprint footprint = Footprint.of(op);
        boolean isForSetUp = footprint.presets()
                || footprint.makesLiteral()
                || (op.signature().contains(Operand.NEW_OBJECT) && !footprint.allocates());
        return !isForSetUp
                && !op.signature().isEmpty()
                && op.operand(0) != Operand.POOL
                && op.answer() != Answer.LIFE
                && op.capability().filter(Capability.RAW_SLOTS::equals).isEmpty();
    }

    /** What the operations of one feature have in common: the kind of cell that they use, or else their capability. */
    static Object feature(Op op) {
        return isForTheDead(op)
                ? Capability.DEAD_OBJECTS
                : Footprint.of(op).cells().<Object>map(kind -> kind).orElse(op.capability());
    }

    /** Most often with the word under which threads can share the cell. */
    static Form draw(Op op, Descriptor target, Dice dice) {
        Enum<?> word;
        if (op.signature().contains(Operand.POLICY)) {
            word = dice.oneIn(3)
                    ? dice.oneOf(Stream.of(Policy.values())
                            .filter(policy -> op.needsIvars() ? policy.owns() : target.supports(policy))
                            .toList())
                    : op.needsIvars() ? Policy.RETAIN : target.owningPolicy();
        } else if (op.signature().contains(Operand.IVAR)) {
            word = dice.oneIn(3) ? dice.oneOf(List.of(Ivars.Kind.values())) : Ivars.Kind.WEAK;
        } else {
            return new Form(op, "", false);
        }
        return new Form(op, Words.of(word), false);
    }

    static boolean isForTheDead(Op op) {
        return op == Op.RETAIN_IF_LIVE || op == Op.SURPLUS_RELEASE;
    }

    boolean takesBlock() {
        return op.capability().equals(Optional.of(Capability.BLOCKS));
    }

    boolean takesSlot() {
        return op.signature().contains(Operand.SLOT);
    }
}
