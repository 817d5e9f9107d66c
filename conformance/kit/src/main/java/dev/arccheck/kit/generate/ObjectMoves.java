package dev.arccheck.kit.generate;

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

    private ObjectMoves() {}

    static void alloc(Scene scene) {
        if (scene.target.supports(Op.ALLOC_BESIDE) && scene.oneIn(4)) {
            String neighbour = scene.other();
            String name = scene.fresh("o");
            scene.add(Op.ALLOC_BESIDE, name, neighbour);
            scene.objects.add(name);
        } else {
            scene.alloc();
        }
    }

    static String unusual(Scene scene) {
        List<Trait> traits = traits(scene, scene.oneIn(4) ? List.of(Trait.values()) : COMMON);
        String object = scene.allocWith(traits.toArray(Trait[]::new));
        if (traits.contains(Trait.IVARS)) {
            scene.withIvars.add(object);
        }
        return object;
    }

    static void setClass(Scene scene) {
        List<String> operands = new ArrayList<>(List.of(scene.object()));
        operands.addAll(changeableTraits(scene));
        scene.add(Step.Call.of(Op.SET_CLASS).withOperands(operands));
    }

    static List<String> changeableTraits(Scene scene) {
        return traits(scene, COMMON).stream().map(Words::of).toList();
    }

    private static List<Trait> traits(Scene scene, List<Trait> choices) {
        return choices.stream()
                .filter(trait -> scene.target.supports(trait) && scene.oneIn(trait == Trait.RAW ? 3 : 5))
                .toList();
    }

    static void immortal(Scene scene) {
        Op op = scene.oneOf(List.of(Op.TAGGED, Op.TAGGED, Op.LITERAL, Op.CLASS_OBJECT));
        String name = scene.fresh("t");
        if (scene.target.supports(op) && scene.add(op, name)) {
            scene.immortals.add(name);
            String slot = scene.target.supports(Op.INIT_WEAK) && scene.oneIn(2) ? WeakMoves.newSlot(scene, name) : null;
            AnyCall.on(scene, name, slot);
        }
    }
}
