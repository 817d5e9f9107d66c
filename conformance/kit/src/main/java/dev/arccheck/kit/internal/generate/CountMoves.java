package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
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

    static void retain(TraceBuilder trace) {
        climb(trace, trace.orOdd(trace::object), trace.oneIn(2) ? 1 : trace.between(2, 5));
    }

    static void release(TraceBuilder trace) {
        String value = trace.orOdd(trace::owned);
        trace.add(Call.of(Op.RELEASE, value).times(Math.max(1, Math.min(trace.owned(value), trace.between(1, 4)))));
    }

    static void releaseAll(TraceBuilder trace) {
        releaseAll(trace, trace.owned());
    }

    static void releaseAll(TraceBuilder trace, String object) {
        long owned = trace.owned(object);
        if (owned > 0 && (owned <= CHEAP || (owned <= Limits.TIMES && trace.oneIn(50)))) {
            trace.add(Call.of(Op.RELEASE, object).times(owned));
        }
    }

    static void ask(TraceBuilder trace) {
        String object = !trace.immortals.isEmpty() && trace.oneIn(4) ? trace.oneOf(trace.immortals) : trace.object();
        trace.add(trace.oneOf(Op.RETAIN_COUNT, Op.RETAIN_COUNT, Op.TRY_RETAIN, Op.IS_DEALLOCATING), object);
    }

    /** Most often of an object that has died. */
    static void askDead(TraceBuilder trace) {
        if (trace.isNested() || trace.oneIn(4)) {
            trace.add(Op.RETAIN_IF_LIVE, trace.object());
            return;
        }
        if (trace.oneIn(2)) {
            releaseAll(trace);
        }
        trace.pick(trace.objects, object -> !trace.isUsable(object))
                .ifPresent(dead -> trace.add(
                        trace.oneOf(Op.RETAIN_IF_LIVE, Op.SURPLUS_RELEASE, Op.RETAIN_COUNT, Op.IS_DEALLOCATING), dead));
    }

    /** Goes to one boundary and often back to another, since a borrow needs an overflow before it. */
    static void toBoundary(TraceBuilder trace) {
        String object = trace.object();
        long half = trace.half();
        int multiple = trace.between(1, 4);
        goTo(trace, object, trace.near(multiple * half));
        if (multiple > 1 && trace.oneIn(2)) {
            goTo(trace, object, trace.near(trace.between(1, multiple - 1) * half));
        }
    }

    static void preset(TraceBuilder trace) {
        Op op = trace.oneOf(Op.PRESET_COUNT, Op.PRESET_COUNT_FROM_ABOVE);
        if (trace.target.supports(Trait.RAW) && trace.target.level().includes(Level.OBJC4) && trace.oneIn(4)) {
            String object = trace.allocWith(Trait.RAW);
            trace.add(op, object, Long.toString(Limits.COUNT - trace.between(0, 2)));
            trace.add(Call.of(Op.RETAIN, object).times(trace.between(1, 4)));
        } else {
            // Under a limit, the counts that would pass it go to just short of it.
            long most = trace.target.claim().countLimit() - Claim.LEAST_LIMIT / 2;
            trace.add(
                    op, trace.owned(), Long.toString(Math.min(most, trace.near(trace.half() << trace.between(0, 40)))));
        }
    }

    private static void goTo(TraceBuilder trace, String object, long count) {
        long distance = count - trace.owned(object);
        boolean presets = trace.target.supports(Op.PRESET_COUNT);
        if (Math.abs(distance) > CHEAP && (Math.abs(distance) > Limits.TIMES || !trace.oneIn(presets ? 300 : 15))) {
            if (presets && !trace.isNested()) {
                // Stop short, so that real calls cross the boundary.
                int margin = trace.between(1, 3) * Long.signum(distance);
                trace.add(
                        distance > 0 ? Op.PRESET_COUNT : Op.PRESET_COUNT_FROM_ABOVE,
                        object,
                        Long.toString(Math.max(1, count - margin)));
                trace.add(Call.of(distance > 0 ? Op.RETAIN : Op.RELEASE, object).times(Math.abs(margin)));
            }
        } else if (distance > 0) {
            climb(trace, object, distance);
        } else if (distance < 0) {
            trace.add(Call.of(Op.RELEASE, object).times(-distance));
        }
    }

    /** Each way of taking a reference has its own overflow path. */
    private static void climb(TraceBuilder trace, String value, long times) {
        if (trace.isSelf(value)) {
            trace.add(Call.of(Op.RETAIN, value).times(times));
            if (trace.target.supports(Op.RETAIN_COUNT) && trace.oneIn(2)) {
                trace.add(Op.RETAIN_COUNT, value);
            }
            trace.add(Call.of(Op.RELEASE, value).times(times));
            return;
        }
        Op op = value.equals(Words.NIL) || trace.oneIn(2)
                ? Op.RETAIN
                : trace.oneOf(Op.RETAIN, Op.TRY_RETAIN, Op.LOAD_WEAK_RETAINED);
        if (op == Op.LOAD_WEAK_RETAINED && times > 5) {
            trace.add(Call.of(op, WeakMoves.newSlot(trace, value)).times(times));
        } else {
            trace.add(Call.of(op == Op.TRY_RETAIN ? op : Op.RETAIN, value).times(times));
        }
    }
}
