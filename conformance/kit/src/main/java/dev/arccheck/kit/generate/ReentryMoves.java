package dev.arccheck.kit.generate;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.Release;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Any operation from inside a callback, with the callback reached by each route that there is. */
final class ReentryMoves {
    private ReentryMoves() {}

    static void dieBusily(Scene scene) {
        String object = scene.oneIn(4) ? ObjectMoves.unusual(scene) : scene.oneIn(2) ? scene.alloc() : scene.owned();
        String slot = scene.target.supports(Op.INIT_WEAK) && scene.oneIn(2) ? WeakMoves.newSlot(scene, object) : null;
        List<Step> death = death(scene, object);
        die(scene, object, busyBody(scene, object, slot), death);
    }

    private static List<Step> busyBody(Scene scene, String object, @Nullable String slot) {
        return scene.body(object, () -> {
            for (int moves = scene.between(1, 3); moves > 0; moves--) {
                if (scene.oneIn(2)) {
                    scene.playAnyNested();
                } else {
                    AnyCall.on(scene, object, slot);
                }
            }
        });
    }

    private static void die(Scene scene, String object, List<Step> body, List<Step> death) {
        List<Step> steps = new ArrayList<>(List.of(new Step.Hook(Callback.DEALLOC, object, body, Step.NO_LINE)));
        steps.addAll(death);
        scene.add(steps.toArray(Step[]::new));
    }

    /** Leaves the object's last reference with the trace, a pool, a variable, an ivar or an association, and returns the steps that drop it. */
    private static List<Step> death(Scene scene, String object) {
        Op route = scene.oneOf(
                Op.RELEASE, Op.RELEASE, Op.POP, Op.STORE_STRONG, Op.SET_IVAR, Op.SET_ASSOCIATED, Op.SET_ASSOCIATED);
        List<Step> steps = new ArrayList<>();
        Call release = Call.of(Op.RELEASE, object).times(Math.max(1, Math.min(scene.owned(object), 2_000)));
        if (route == Op.POP) {
            String pool = scene.fresh("p");
            scene.add(Op.PUSH, pool);
            scene.add(Op.RETAIN_AUTORELEASE, object);
            Collections.addAll(steps, release, Call.of(Op.POP, pool));
        } else if (route == Op.STORE_STRONG) {
            scene.add(route, "v", object);
            Collections.addAll(steps, release, Call.of(route, "v", Words.NIL));
        } else if (route == Op.SET_IVAR) {
            String owner = scene.allocWith(Trait.IVARS);
            scene.add(route, owner, Words.of(Ivars.Kind.STRONG), object);
            Collections.addAll(steps, release, Call.of(Op.RELEASE, owner));
        } else if (route == Op.SET_ASSOCIATED) {
            String owner = scene.alloc();
            scene.owners.add(owner);
            scene.add(
                    route,
                    owner,
                    "k",
                    object,
                    Words.of(scene.oneOf(List.of(Policy.RETAIN, Policy.RETAIN_NONATOMIC, Policy.COPY))));
            Call replace =
                    Call.of(route, owner, "k", scene.oneIn(2) ? Words.NIL : scene.alloc(), OwnerMoves.policy(scene));
            Collections.addAll(
                    steps,
                    release,
                    scene.oneOf(List.of(replace, Call.of(Op.REMOVE_ASSOCIATED, owner), Call.of(Op.RELEASE, owner))));
        } else {
            steps.add(release);
        }
        if (scene.target.supports(Op.PUSH) && route != Op.POP && scene.oneIn(2)) {
            PoolMoves.ensurePool(scene);
        }
        return steps;
    }

    /** A +initialize with steps of its own, and then any first use of its instance. */
    static void initialize(Scene scene) {
        if (!scene.target.supports(Trait.UNINITIALIZED)) {
            return;
        }
        String object = scene.target.supports(Trait.RAW) && scene.oneIn(3)
                ? scene.allocWith(Trait.RAW, Trait.UNINITIALIZED)
                : scene.allocWith(Trait.UNINITIALIZED);
        scene.add(new Step.Hook(Callback.INITIALIZE, object, busyBody(scene, object, null), Step.NO_LINE));
        if (scene.target.supports(Op.INIT_WEAK) && scene.oneIn(2)) {
            WeakMoves.newSlot(scene, object);
        } else {
            AnyCall.on(scene, object, null);
            scene.add(Op.RETAIN, object);
        }
    }

    /** The breaches of the contract whose outcome objc4 defines. */
    static void misuse(Scene scene) {
        Op op = scene.oneOf(Op.RELEASE, Op.AUTORELEASE, Op.SET_ASSOCIATED, Op.POP, Op.OVERWRITE_WEAK);
        if (op == Op.POP) {
            for (int moves = scene.between(2, 5); moves > 0; moves--) {
                scene.oneOf(List.of(Move.PUSH, Move.PUSH, Move.POP, Move.POP, Move.AUTORELEASE))
                        .play(scene);
            }
            scene.pick(scene.poolsPushed, pool -> !scene.openPools().contains(pool))
                    .ifPresent(pool -> scene.add(Call.of(op, pool).asMisuse()));
        } else if (op == Op.OVERWRITE_WEAK) {
            String referent = scene.alloc();
            String slot = WeakMoves.newSlot(scene, referent);
            String value = scene.orOdd(scene::other);
            scene.add(
                    Call.of(op, slot, value).asMisuse(), Call.of(Op.RELEASE, referent), Call.of(Op.DESTROY_WEAK, slot));
        } else if (op == Op.SET_ASSOCIATED) {
            String late = scene.other();
            String owner = scene.alloc();
            String value = scene.alloc();
            scene.add(op, owner, "k", value, Words.of(Policy.RETAIN));
            die(
                    scene,
                    value,
                    List.of(Call.of(op, owner, "j", late, OwnerMoves.policy(scene))
                            .asMisuse()),
                    List.of(Call.of(Op.RELEASE, value), Call.of(Op.RELEASE, owner)));
        } else if (op == Op.RELEASE || poolSkipsTheDying(scene)) {
            String object = op == Op.RELEASE ? scene.owned() : scene.allocWith();
            List<Step> body = new ArrayList<>(List.of(Call.of(op, object).asMisuse()));
            if (scene.target.supports(Op.RETAIN_COUNT)) {
                body.add(Call.of(Op.RETAIN_COUNT, object));
            }
            die(scene, object, body, death(scene, object));
        }
    }

    /** In 779.1 the pool takes a dying object, and what its pop then does to freed memory is not defined. */
    private static boolean poolSkipsTheDying(Scene scene) {
        return requireNonNull(scene.target.claim().profile()).release() != Release.OBJC4_779_1;
    }
}
