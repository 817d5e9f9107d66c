package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.generate.TraceBuilder.Family;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;

/** Weak references. Slots stay in play after their referents die, and tables are taken to each of their resizes. */
final class WeakMoves {
    private static final List<Long> ENTRY_EDGES = List.of(4L, 4L, 6L, 12L, 24L);

    private WeakMoves() {}

    static String newSlot(TraceBuilder trace, String value) {
        String slot = trace.fresh("w");
        trace.add(storing(trace, value, Op.INIT_WEAK, Op.INIT_WEAK_OR_NIL), slot, value);
        trace.slots.add(slot);
        return slot;
    }

    /** A store that aborts ends the trace, so the dying object is mostly stored by the form that does not. */
    private static Op storing(TraceBuilder trace, String value, Op plain, Op orNil) {
        return trace.target.supports(orNil) && trace.oneIn(4) != trace.isSelf(value) ? orNil : plain;
    }

    private static String slot(TraceBuilder trace) {
        return trace.slot().orElseGet(() -> newSlot(trace, trace.other()));
    }

    static void store(TraceBuilder trace) {
        String value = trace.orOdd(trace::object);
        Optional<String> slot = trace.slot();
        if (slot.isPresent() && trace.oneIn(2)) {
            trace.add(storing(trace, value, Op.STORE_WEAK, Op.STORE_WEAK_OR_NIL), slot.get(), value);
        } else {
            newSlot(trace, value);
        }
    }

    static void load(TraceBuilder trace) {
        String slot = slot(trace);
        Op op = trace.oneOf(Op.LOAD_WEAK_RETAINED, Op.LOAD_WEAK_RETAINED, Op.LOAD_WEAK, Op.PEEK_WEAK);
        if (op == Op.LOAD_WEAK) {
            PoolMoves.ensurePool(trace);
        }
        trace.add(op, slot);
    }

    static void copy(TraceBuilder trace) {
        String source = slot(trace);
        String destination = trace.fresh("w");
        trace.add(trace.oneOf(Op.COPY_WEAK, Op.MOVE_WEAK), destination, source);
        trace.slots.add(destination);
    }

    static void destroy(TraceBuilder trace) {
        trace.slot().ifPresent(slot -> {
            trace.add(Op.DESTROY_WEAK, slot);
            if (trace.oneIn(3)) {
                String value = trace.orOdd(trace::other);
                trace.add(Op.INIT_WEAK, slot, value);
            }
        });
    }

    static void manySlots(TraceBuilder trace) {
        String referent = trace.other();
        Family family = new Family(trace.fresh("w"), (int) trace.near(trace.oneOf(ENTRY_EDGES)), true);
        if (trace.repeat(family.size(), Call.of(Op.INIT_WEAK, family.name() + "[i]", referent)) && !trace.isNested()) {
            remember(trace, family);
        }
    }

    /** Fills one stripe's table to a size at which it doubles. Only the largest of these can shrink again. */
    static void manyReferents(TraceBuilder trace) {
        Profile profile = trace.target.claim().profile();
        Architecture architecture = profile == null ? Architecture.TINY : profile.architecture();
        int size = architecture.weakTableStart();
        while (size < architecture.weakTableShrinksFrom() && trace.oneIn(2)) {
            size *= 2;
        }
        // Large families cost as much as a hundred ordinary traces.
        int count = size > 16 && !trace.oneIn(8) ? trace.between(2, 12) : (int) trace.near(size * 3L / 4 + 1);
        String neighbour = trace.other();
        Family objects = new Family(trace.fresh("o"), count, false);
        Family slots = new Family(trace.fresh("w"), count, true);
        String object = objects.name() + "[i]";
        Call alloc = trace.target.supports(Op.ALLOC_BESIDE)
                ? Call.of(Op.ALLOC_BESIDE, object, neighbour)
                : Call.of(Op.ALLOC, object);
        if (trace.repeat(count, alloc, Call.of(Op.INIT_WEAK, slots.name() + "[i]", object))) {
            remember(trace, objects);
            remember(trace, slots);
        }
    }

    /** Removes the early members of a family, which leaves holes in front of the later ones. */
    static void thinOut(TraceBuilder trace) {
        if (!trace.families.isEmpty()) {
            Family family = trace.families.remove(trace.between(0, trace.families.size() - 1));
            String member = family.name() + "[i]";
            trace.repeat(
                    trace.oneIn(2) ? trace.between(1, family.size()) : Math.max(1, family.size() - trace.between(0, 3)),
                    !family.slots()
                            ? Call.of(Op.RELEASE, member)
                            : trace.oneIn(2)
                                    ? Call.of(Op.DESTROY_WEAK, member)
                                    : Call.of(Op.STORE_WEAK, member, Words.NIL));
        }
    }

    static void remember(TraceBuilder trace, Family family) {
        trace.families.add(family);
        for (int index : new int[] {trace.between(0, family.size() - 1), family.size() - 1}) {
            (family.slots() ? trace.slots : trace.objects).add(family.name() + "[" + index + "]");
        }
    }
}
