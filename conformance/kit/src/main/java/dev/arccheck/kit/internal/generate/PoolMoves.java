package dev.arccheck.kit.internal.generate;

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
    static void ensurePool(TraceBuilder trace) {
        if (!trace.isNested()
                && trace.openPools().isEmpty()
                && !(trace.target.supports(Op.EXIT_THREAD) && trace.oneIn(6))) {
            push(trace);
        }
    }

    static void push(TraceBuilder trace) {
        String pool = trace.fresh("p");
        trace.add(Op.PUSH, pool);
        if (!trace.isNested()) {
            trace.poolsPushed.add(pool);
            return;
        }
        autorelease(trace);
        if (!trace.oneIn(3)) {
            trace.add(Op.POP, pool);
        }
    }

    static void pop(TraceBuilder trace) {
        List<String> open = trace.isNested() ? List.of() : trace.openPools();
        if (!trace.isNested() && trace.target.supports(Op.EXIT_THREAD) && trace.oneIn(8)) {
            trace.add(Op.EXIT_THREAD);
        } else if (!open.isEmpty()) {
            trace.add(Op.POP, trace.oneIn(3) ? trace.oneOf(open) : open.get(open.size() - 1));
        }
    }

    static void autorelease(TraceBuilder trace) {
        ensurePool(trace);
        if (trace.oneIn(2)) {
            trace.add(Op.AUTORELEASE, trace.orOdd(trace::owned));
        } else {
            trace.add(Call.of(Op.RETAIN_AUTORELEASE, trace.orOdd(trace::other))
                    .times(trace.oneIn(3) ? trace.between(2, 6) : 1));
        }
    }

    /** Adds about half a page or whole pages: of one object, of many, or of a few in rotation, which may coalesce. */
    static void fillPage(TraceBuilder trace) {
        ensurePool(trace);
        Profile profile = trace.target.claim().profile();
        long cells = profile != null
                ? profile.architecture().poolPageCells()
                : trace.between(2, 3) * (1L << trace.between(1, 8));
        long count = trace.near(cells * trace.oneOf(List.of(1, 2, 2, 4)) / 2 - 1);
        int style = count > 32 && !trace.oneIn(12) ? 0 : trace.between(0, 2);
        if (style == 0) {
            long times = profile != null && trace.oneIn(100)
                    ? trace.near(profile.architecture().autoreleasesPerCell())
                    : count;
            trace.add(Call.of(Op.RETAIN_AUTORELEASE, trace.other()).times(times));
        } else if (style == 1) {
            String member = trace.fresh("o") + "[i]";
            trace.repeat(count, Call.of(Op.ALLOC, member), Call.of(Op.AUTORELEASE, member));
        } else {
            Step[] rotation = new Step[trace.between(2, 6)];
            Arrays.setAll(rotation, i -> Call.of(Op.RETAIN_AUTORELEASE, i == 0 ? trace.other() : trace.alloc()));
            trace.repeat(trace.oneIn(2) ? 2 : count / rotation.length + 1, rotation);
        }
    }

    /** Both halves of the handshake, either alone, or both with a step between. */
    static void returnValue(TraceBuilder trace) {
        ensurePool(trace);
        Op returning = trace.oneOf(Op.AUTORELEASE_RETURN_VALUE, Op.RETAIN_AUTORELEASE_RETURN_VALUE);
        String value = trace.orOdd(returning == Op.AUTORELEASE_RETURN_VALUE ? trace::owned : trace::other);
        int shape = trace.between(0, 5);
        if (shape != 0) {
            trace.add(returning, value);
        }
        if (shape == 1) {
            autorelease(trace);
        }
        if (shape != 2) {
            trace.add(
                    trace.oneOf(Op.RETAIN_AUTORELEASED_RETURN_VALUE, Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE), value);
        }
    }

    /**
     * An accepting call straight after any call that adds to the pool. The trace then drops its references, so that only
     * the pool's can keep the object alive.
     */
    static void acceptPooled(TraceBuilder trace) {
        ensurePool(trace);
        String value = trace.oneIn(2) ? trace.alloc() : trace.owned();
        Op adding = trace.oneOf(Op.AUTORELEASE, Op.RETAIN_AUTORELEASE, Op.LOAD_WEAK, Op.GET_ASSOCIATED);
        Call accept = Call.of(
                trace.oneOf(Op.RETAIN_AUTORELEASED_RETURN_VALUE, Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE), value);
        if (adding == Op.GET_ASSOCIATED) {
            String owner = trace.alloc();
            trace.add(
                    Call.of(Op.SET_ASSOCIATED, owner, "k", value, OwnerMoves.policy(trace)),
                    Call.of(adding, owner, "k"),
                    accept,
                    Call.of(Op.RELEASE, owner));
        } else {
            trace.add(Call.of(adding, adding == Op.LOAD_WEAK ? WeakMoves.newSlot(trace, value) : value), accept);
        }
        CountMoves.releaseAll(trace, value);
    }
}
