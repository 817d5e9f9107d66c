package dev.arccheck.kit.generate;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import java.util.Arrays;
import java.util.List;

/** Pools and return values. */
final class PoolMoves {
    private PoolMoves() {}

    /** With no pool in place the outcome is defined only where a thread's exit drains. */
    static void ensurePool(Scene scene) {
        if (!scene.isNested()
                && scene.openPools().isEmpty()
                && !(scene.target.supports(Op.EXIT_THREAD) && scene.oneIn(6))) {
            push(scene);
        }
    }

    static void push(Scene scene) {
        String pool = scene.fresh("p");
        scene.add(Op.PUSH, pool);
        if (!scene.isNested()) {
            scene.poolsPushed.add(pool);
            return;
        }
        autorelease(scene);
        if (!scene.oneIn(3)) {
            scene.add(Op.POP, pool);
        }
    }

    static void pop(Scene scene) {
        List<String> open = scene.isNested() ? List.of() : scene.openPools();
        if (!scene.isNested() && scene.target.supports(Op.EXIT_THREAD) && scene.oneIn(8)) {
            scene.add(Op.EXIT_THREAD);
        } else if (!open.isEmpty()) {
            scene.add(Op.POP, scene.oneIn(3) ? scene.oneOf(open) : open.get(open.size() - 1));
        }
    }

    static void autorelease(Scene scene) {
        ensurePool(scene);
        if (scene.oneIn(2)) {
            scene.add(Op.AUTORELEASE, scene.orOdd(scene::owned));
        } else {
            scene.add(Call.of(Op.RETAIN_AUTORELEASE, scene.orOdd(scene::other))
                    .times(scene.oneIn(3) ? scene.between(2, 6) : 1));
        }
    }

    /** Adds about half a page or whole pages: of one object, of many, or of a few in rotation, which may coalesce. */
    static void fillPage(Scene scene) {
        ensurePool(scene);
        Profile profile = scene.target.claim().profile();
        long cells = profile != null ? profile.architecture().poolPageCells() : 1L << scene.between(2, 9);
        long count = scene.near(cells * scene.oneOf(List.of(1, 2, 2, 4)) / 2 - 1);
        int style = count > 32 && !scene.oneIn(12) ? 0 : scene.between(0, 2);
        if (style == 0) {
            long times = profile != null && scene.oneIn(100)
                    ? scene.near(profile.architecture().autoreleasesPerCell())
                    : count;
            scene.add(Call.of(Op.RETAIN_AUTORELEASE, scene.other()).times(times));
        } else if (style == 1) {
            String member = scene.fresh("o") + "[i]";
            scene.repeat(count, Call.of(Op.ALLOC, member), Call.of(Op.AUTORELEASE, member));
        } else {
            Step[] rotation = new Step[scene.between(2, 6)];
            Arrays.setAll(rotation, i -> Call.of(Op.RETAIN_AUTORELEASE, i == 0 ? scene.other() : scene.alloc()));
            scene.repeat(scene.oneIn(2) ? 2 : count / rotation.length + 1, rotation);
        }
    }

    /** Both halves of the handshake, either alone, or both with a step between. */
    static void returnValue(Scene scene) {
        ensurePool(scene);
        Op returning = scene.oneOf(Op.AUTORELEASE_RETURN_VALUE, Op.RETAIN_AUTORELEASE_RETURN_VALUE);
        String value = scene.orOdd(returning == Op.AUTORELEASE_RETURN_VALUE ? scene::owned : scene::other);
        int shape = scene.between(0, 5);
        if (shape != 0) {
            scene.add(returning, value);
        }
        if (shape == 1) {
            autorelease(scene);
        }
        if (shape != 2) {
            scene.add(
                    scene.oneOf(Op.RETAIN_AUTORELEASED_RETURN_VALUE, Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE), value);
        }
    }

    /**
     * An accepting call straight after any call that adds to the pool. The trace then drops its references, so that only
     * the pool's can keep the object alive.
     */
    static void acceptPooled(Scene scene) {
        ensurePool(scene);
        String value = scene.oneIn(2) ? scene.alloc() : scene.owned();
        Op adding = scene.oneOf(Op.AUTORELEASE, Op.RETAIN_AUTORELEASE, Op.LOAD_WEAK, Op.GET_ASSOCIATED);
        Call accept = Call.of(
                scene.oneOf(Op.RETAIN_AUTORELEASED_RETURN_VALUE, Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE), value);
        if (adding == Op.GET_ASSOCIATED) {
            String owner = scene.alloc();
            scene.add(
                    Call.of(Op.SET_ASSOCIATED, owner, "k", value, OwnerMoves.policy(scene)),
                    Call.of(adding, owner, "k"),
                    accept,
                    Call.of(Op.RELEASE, owner));
        } else {
            scene.add(Call.of(adding, adding == Op.LOAD_WEAK ? WeakMoves.newSlot(scene, value) : value), accept);
        }
        CountMoves.letGo(scene, value);
    }
}
