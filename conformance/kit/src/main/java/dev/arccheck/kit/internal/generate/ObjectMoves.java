package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;

/** Making objects, and changing their class. */
final class ObjectMoves {
    private static final List<Trait> COMMON =
            List.of(Trait.RAW, Trait.CUSTOM, Trait.DESTRUCTOR, Trait.SUBCLASS, Trait.UNINITIALIZED);

    private static final List<Trait> SINGLE_OVERRIDES =
            List.of(Trait.CUSTOM_RETAIN, Trait.CUSTOM_RELEASE, Trait.CUSTOM_AUTORELEASE);

    private ObjectMoves() {}

    static String unusual(TraceBuilder trace) {
        List<Trait> traits = new ArrayList<>(traits(trace, trace.oneIn(4) ? List.of(Trait.values()) : COMMON));
        // A class that overrides one method has no other overrides.
        traits.removeIf(SINGLE_OVERRIDES::contains);
        if (trace.target.has(Capability.SINGLE_OVERRIDES)
                && traits.stream().noneMatch(Trait::hasOverrides)
                && trace.oneIn(5)) {
            traits.add(trace.oneOf(SINGLE_OVERRIDES));
        }
        String object = trace.allocWith(traits.toArray(Trait[]::new));
        if (traits.contains(Trait.IVARS)) {
            trace.withIvars.add(object);
        }
        return object;
    }

    static void setClass(TraceBuilder trace) {
        List<String> operands = new ArrayList<>(List.of(trace.object()));
        operands.addAll(changeableTraits(trace));
        trace.add(Step.Call.of(Op.SET_CLASS).withOperands(operands));
    }

    static List<String> changeableTraits(TraceBuilder trace) {
        return traits(trace, COMMON).stream().map(Words::of).toList();
    }

    private static List<Trait> traits(TraceBuilder trace, List<Trait> choices) {
        return choices.stream()
                .filter(trait -> trace.target.supports(trait) && trace.oneIn(trait == Trait.RAW ? 3 : 5))
                .toList();
    }

    static void immortal(TraceBuilder trace) {
        Op op = trace.oneOf(List.of(Op.TAGGED, Op.TAGGED, Op.LITERAL, Op.CLASS_OBJECT));
        String name = trace.fresh("t");
        if (trace.target.supports(op) && trace.add(op, name)) {
            trace.immortals.add(name);
            if (op == Op.CLASS_OBJECT) {
                trace.classObjects.add(name);
            }
            String slot = trace.target.supports(Op.INIT_WEAK) && trace.oneIn(2) ? WeakMoves.newSlot(trace, name) : null;
            AnyCall.on(trace, name, slot);
        }
    }
}
