package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Words;
import java.util.List;

/** Property accessors, in each of their forms. */
final class PropertyMoves {
    private static final List<Policy> POLICIES =
            List.of(Policy.RETAIN, Policy.RETAIN_NONATOMIC, Policy.COPY, Policy.COPY_NONATOMIC);

    private PropertyMoves() {}

    static String policy(TraceBuilder trace) {
        return Words.of(trace.oneOf(POLICIES));
    }

    static Op setter(TraceBuilder trace) {
        return trace.oneOf(Op.SET_PROPERTY, Op.SET_PROPERTY_OPTIMIZED);
    }

    static void set(TraceBuilder trace) {
        String owner = OwnerMoves.withIvars(trace);
        String value = trace.oneIn(6) ? Words.NIL : trace.orOdd(trace.oneIn(2) ? trace::alloc : trace::other);
        for (int times = trace.oneIn(5) ? 2 : 1; times > 0; times--) {
            trace.add(setter(trace), owner, value, policy(trace));
        }
        OwnerMoves.maybeReleaseAll(trace, value);
    }

    static void get(TraceBuilder trace) {
        PoolMoves.ensurePool(trace);
        trace.add(Op.GET_PROPERTY, OwnerMoves.withIvars(trace), policy(trace));
    }

    static void struct(TraceBuilder trace) {
        String struct = trace.oneOf(List.of("s", "s", "r"));
        if (!trace.oneIn(4)) {
            trace.add(Op.SET_STRUCT, struct, trace.orOdd(trace::other));
        }
        trace.add(Op.GET_STRUCT, struct);
    }
}
