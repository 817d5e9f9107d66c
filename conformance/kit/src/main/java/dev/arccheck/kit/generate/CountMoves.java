package dev.arccheck.kit.generate;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;

/** Retains and releases, most of them aimed to stop within two of where a count changes its representation. */
final class CountMoves {
    /** A longer climb is usually left to a preset. */
    private static final long CHEAP = 2_000;

    private CountMoves() {}

    static void retain(Scene scene) {
        climb(scene, scene.orOdd(scene::object), scene.oneIn(2) ? 1 : scene.between(2, 5));
    }

    static void release(Scene scene) {
        String value = scene.orOdd(scene::owned);
        scene.add(Call.of(Op.RELEASE, value).times(Math.max(1, Math.min(scene.owned(value), scene.between(1, 4)))));
    }

    static void letGo(Scene scene) {
        letGo(scene, scene.owned());
    }

    static void letGo(Scene scene, String object) {
        long owned = scene.owned(object);
        if (owned > 0 && (owned <= CHEAP || (owned <= Limits.TIMES && scene.oneIn(50)))) {
            scene.add(Call.of(Op.RELEASE, object).times(owned));
        }
    }

    static void ask(Scene scene) {
        String object = !scene.immortals.isEmpty() && scene.oneIn(4) ? scene.oneOf(scene.immortals) : scene.object();
        scene.add(scene.oneOf(Op.RETAIN_COUNT, Op.RETAIN_COUNT, Op.TRY_RETAIN, Op.IS_DEALLOCATING), object);
    }

    /** Goes to one boundary and often back to another, since a borrow needs an overflow before it. */
    static void toBoundary(Scene scene) {
        String object = scene.object();
        long half = half(scene);
        int multiple = scene.between(1, 4);
        goTo(scene, object, scene.near(multiple * half));
        if (multiple > 1 && scene.oneIn(2)) {
            goTo(scene, object, scene.near(scene.between(1, multiple - 1) * half));
        }
    }

    static void preset(Scene scene) {
        Op op = scene.oneOf(Op.PRESET_COUNT, Op.PRESET_COUNT_FROM_ABOVE);
        if (scene.target.supports(Trait.RAW) && scene.target.level().includes(Level.OBJC4) && scene.oneIn(4)) {
            String object = scene.allocWith(Trait.RAW);
            scene.add(op, object, Long.toString(Limits.COUNT - scene.between(0, 2)));
            scene.add(Call.of(Op.RETAIN, object).times(scene.between(1, 4)));
        } else {
            scene.add(op, scene.owned(), Long.toString(scene.near(half(scene) << scene.between(0, 40))));
        }
    }

    /** RC_HALF, or for an unknown layout a power of two that may be it. */
    private static long half(Scene scene) {
        Profile profile = scene.target.claim().profile();
        return profile != null
                ? profile.architecture().rcHalf()
                : 1L << (scene.oneIn(12) ? scene.between(9, 19) : scene.between(1, 8));
    }

    private static void goTo(Scene scene, String object, long count) {
        long distance = count - scene.owned(object);
        boolean presets = scene.target.supports(Op.PRESET_COUNT);
        if (Math.abs(distance) > CHEAP && (Math.abs(distance) > Limits.TIMES || !scene.oneIn(presets ? 300 : 15))) {
            if (presets && !scene.isNested()) {
                // Stop short, so that real calls cross the boundary.
                int margin = scene.between(1, 3) * Long.signum(distance);
                scene.add(
                        distance > 0 ? Op.PRESET_COUNT : Op.PRESET_COUNT_FROM_ABOVE,
                        object,
                        Long.toString(Math.max(1, count - margin)));
                scene.add(Call.of(distance > 0 ? Op.RETAIN : Op.RELEASE, object).times(Math.abs(margin)));
            }
        } else if (distance > 0) {
            climb(scene, object, distance);
        } else if (distance < 0) {
            scene.add(Call.of(Op.RELEASE, object).times(-distance));
        }
    }

    /** Each way of taking a reference has its own overflow path. */
    private static void climb(Scene scene, String value, long times) {
        if (scene.isSelf(value)) {
            scene.add(Call.of(Op.RETAIN, value).times(times));
            if (scene.target.supports(Op.RETAIN_COUNT) && scene.oneIn(2)) {
                scene.add(Op.RETAIN_COUNT, value);
            }
            scene.add(Call.of(Op.RELEASE, value).times(times));
            return;
        }
        Op op = value.equals(Words.NIL) || scene.oneIn(2)
                ? Op.RETAIN
                : scene.oneOf(Op.RETAIN, Op.TRY_RETAIN, Op.LOAD_WEAK_RETAINED);
        if (op == Op.LOAD_WEAK_RETAINED && times > 5) {
            scene.add(Call.of(op, WeakMoves.newSlot(scene, value)).times(times));
        } else {
            scene.add(Call.of(op == Op.TRY_RETAIN ? op : Op.RETAIN, value).times(times));
        }
    }
}
