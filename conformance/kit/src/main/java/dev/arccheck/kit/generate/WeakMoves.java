package dev.arccheck.kit.generate;

import dev.arccheck.kit.generate.Scene.Family;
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

    static String newSlot(Scene scene, String value) {
        String slot = scene.fresh("w");
        scene.add(storing(scene, value, Op.INIT_WEAK, Op.INIT_WEAK_OR_NIL), slot, value);
        scene.slots.add(slot);
        return slot;
    }

    /** A store that aborts ends the trace, so the dying object is mostly stored by the form that does not. */
    private static Op storing(Scene scene, String value, Op plain, Op orNil) {
        return scene.target.supports(orNil) && scene.oneIn(4) != scene.isSelf(value) ? orNil : plain;
    }

    private static String slot(Scene scene) {
        return scene.slot().orElseGet(() -> newSlot(scene, scene.other()));
    }

    static void store(Scene scene) {
        String value = scene.orOdd(scene::object);
        Optional<String> slot = scene.slot();
        if (slot.isPresent() && scene.oneIn(2)) {
            scene.add(storing(scene, value, Op.STORE_WEAK, Op.STORE_WEAK_OR_NIL), slot.get(), value);
        } else {
            newSlot(scene, value);
        }
    }

    static void load(Scene scene) {
        String slot = slot(scene);
        Op op = scene.oneOf(Op.LOAD_WEAK_RETAINED, Op.LOAD_WEAK_RETAINED, Op.LOAD_WEAK, Op.PEEK_WEAK);
        if (op == Op.LOAD_WEAK) {
            PoolMoves.ensurePool(scene);
        }
        scene.add(op, slot);
    }

    static void copy(Scene scene) {
        String source = slot(scene);
        String destination = scene.fresh("w");
        scene.add(scene.oneOf(Op.COPY_WEAK, Op.MOVE_WEAK), destination, source);
        scene.slots.add(destination);
    }

    static void destroy(Scene scene) {
        scene.slot().ifPresent(slot -> {
            scene.add(Op.DESTROY_WEAK, slot);
            if (scene.oneIn(3)) {
                String value = scene.orOdd(scene::other);
                scene.add(Op.INIT_WEAK, slot, value);
            }
        });
    }

    static void manySlots(Scene scene) {
        String referent = scene.other();
        Family family = new Family(scene.fresh("w"), (int) scene.near(scene.oneOf(ENTRY_EDGES)), true);
        if (scene.repeat(family.size(), Call.of(Op.INIT_WEAK, family.name() + "[i]", referent)) && !scene.isNested()) {
            enlist(scene, family);
        }
    }

    /** Fills one stripe's table to a size at which it doubles. Only the largest of these can shrink again. */
    static void manyReferents(Scene scene) {
        Profile profile = scene.target.claim().profile();
        Architecture architecture = profile == null ? Architecture.TINY : profile.architecture();
        int size = architecture.weakTableStart();
        while (size < architecture.weakTableShrinksFrom() && scene.oneIn(2)) {
            size *= 2;
        }
        // Large crowds cost as much as a hundred ordinary traces.
        int count = size > 16 && !scene.oneIn(8) ? scene.between(2, 12) : (int) scene.near(size * 3L / 4 + 1);
        String neighbour = scene.other();
        Family objects = new Family(scene.fresh("o"), count, false);
        Family slots = new Family(scene.fresh("w"), count, true);
        String object = objects.name() + "[i]";
        Call alloc = scene.target.supports(Op.ALLOC_BESIDE)
                ? Call.of(Op.ALLOC_BESIDE, object, neighbour)
                : Call.of(Op.ALLOC, object);
        if (scene.repeat(count, alloc, Call.of(Op.INIT_WEAK, slots.name() + "[i]", object))) {
            enlist(scene, objects);
            enlist(scene, slots);
        }
    }

    /** Removes the early members of a family, which leaves holes in front of the later ones. */
    static void thinOut(Scene scene) {
        if (!scene.families.isEmpty()) {
            Family family = scene.families.remove(scene.between(0, scene.families.size() - 1));
            String member = family.name() + "[i]";
            scene.repeat(
                    scene.oneIn(2) ? scene.between(1, family.size()) : Math.max(1, family.size() - scene.between(0, 3)),
                    !family.slots()
                            ? Call.of(Op.RELEASE, member)
                            : scene.oneIn(2)
                                    ? Call.of(Op.DESTROY_WEAK, member)
                                    : Call.of(Op.STORE_WEAK, member, Words.NIL));
        }
    }

    static void enlist(Scene scene, Family family) {
        scene.families.add(family);
        for (int index : new int[] {scene.between(0, family.size() - 1), family.size() - 1}) {
            (family.slots() ? scene.slots : scene.objects).add(family.name() + "[" + index + "]");
        }
    }
}
