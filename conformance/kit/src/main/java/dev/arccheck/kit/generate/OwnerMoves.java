package dev.arccheck.kit.generate;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;

/** Variables, ivars and associations. The trace often lets go of what it has stored, so that the store is what counts. */
final class OwnerMoves {
    private static final List<String> VARIABLES = List.of("v", "v", "u");
    private static final List<String> KEYS = List.of("k", "k", "k", "j", "j", "l");

    private OwnerMoves() {}

    static void variable(Scene scene) {
        String variable = scene.oneOf(VARIABLES);
        if (scene.oneIn(4)) {
            scene.add(Op.LOAD_STRONG, variable);
        } else {
            String value = scene.orOdd(scene::other);
            scene.add(Op.STORE_STRONG, variable, value);
            maybeLetGo(scene, value);
        }
    }

    static String withIvars(Scene scene) {
        return scene.pick(scene.withIvars, scene::isUsable).orElseGet(() -> {
            String owner = scene.allocWith(Trait.IVARS);
            scene.withIvars.add(owner);
            return owner;
        });
    }

    static void ivar(Scene scene) {
        String owner = withIvars(scene);
        String ivar = Words.of(scene.oneOf(List.of(Ivars.Kind.values())));
        for (int stores = scene.between(0, 2); stores > 0; stores--) {
            String value = scene.oneIn(5) ? Words.NIL : scene.orOdd(scene.oneIn(2) ? scene::alloc : scene::other);
            scene.add(Op.SET_IVAR, owner, ivar, value);
            maybeLetGo(scene, value);
        }
        if (scene.oneIn(2) && scene.isUsable(owner)) {
            scene.add(Op.GET_IVAR, owner, ivar);
        }
    }

    /** Mostly an object that has had associations before. */
    static String owner(Scene scene) {
        Optional<String> earlier = scene.oneIn(3) ? Optional.empty() : scene.pick(scene.owners, scene::isUsable);
        return earlier.orElseGet(() -> {
            String owner = !scene.immortals.isEmpty() && scene.target.level().includes(Level.OBJC4) && scene.oneIn(4)
                    ? scene.oneOf(scene.immortals)
                    : scene.object();
            scene.owners.add(owner);
            return owner;
        });
    }

    private static String key(Scene scene) {
        return scene.target.level().includes(Level.OBJC4) && scene.oneIn(6) ? Words.NULL_KEY : scene.oneOf(KEYS);
    }

    static String policy(Scene scene) {
        return Words.of(scene.oneOf(List.of(Policy.values())));
    }

    static void associate(Scene scene) {
        String owner = owner(scene);
        String value = scene.oneIn(6) ? Words.NIL : scene.orOdd(scene.oneIn(2) ? scene::alloc : scene::other);
        String key = key(scene);
        scene.add(Op.SET_ASSOCIATED, owner, key, value, policy(scene));
        if (scene.oneIn(4)) {
            PoolMoves.ensurePool(scene);
            scene.add(Op.GET_ASSOCIATED, owner, key);
        }
        maybeLetGo(scene, value);
    }

    static void readAssociation(Scene scene) {
        if (scene.oneIn(5)) {
            scene.add(Op.REMOVE_ASSOCIATED, scene.oneIn(10) ? Words.NIL : owner(scene));
        } else {
            PoolMoves.ensurePool(scene);
            scene.add(Op.GET_ASSOCIATED, owner(scene), key(scene));
        }
    }

    /** Many values on one owner, or a chain in which each value owns the next. */
    static void manyAssociations(Scene scene) {
        long count = scene.near(1L << scene.between(1, 5));
        String family = scene.fresh("o");
        String keys = scene.fresh("k");
        boolean chain = scene.oneIn(3);
        String owner = chain ? family + "[0]" : owner(scene);
        if (chain) {
            scene.add(Op.ALLOC, owner);
            scene.objects.add(owner);
        }
        String value = family + "[i+1]";
        scene.repeat(
                count,
                Call.of(Op.ALLOC, value),
                Call.of(
                        Op.SET_ASSOCIATED,
                        chain ? family + "[i]" : owner,
                        keys + "[i]",
                        value,
                        chain ? Words.of(Policy.RETAIN) : policy(scene)),
                Call.of(Op.RELEASE, value));
        if (!chain) {
            PoolMoves.ensurePool(scene);
            scene.add(Op.GET_ASSOCIATED, owner, keys + "[" + scene.between(0, (int) count - 1) + "]");
        }
    }

    private static void maybeLetGo(Scene scene, String value) {
        if (scene.oneIn(2)) {
            CountMoves.letGo(scene, value);
        }
    }
}
