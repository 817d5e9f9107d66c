package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Variables, ivars and associations. The trace often lets go of what it has stored, so that the store is what counts. */
final class OwnerMoves {
    private static final List<String> VARIABLES = List.of("v", "v", "u");
    private static final List<String> KEYS = List.of("k", "k", "k", "j", "j", "l");

    private OwnerMoves() {}

    static void variable(TraceBuilder trace) {
        String variable = trace.oneOf(VARIABLES);
        if (trace.oneIn(4)) {
            trace.add(Op.LOAD_STRONG, variable);
        } else {
            String value = trace.orOdd(trace::other);
            trace.add(Op.STORE_STRONG, variable, value);
            maybeReleaseAll(trace, value);
        }
    }

    static String withIvars(TraceBuilder trace) {
        return trace.pick(trace.withIvars, trace::isUsable).orElseGet(() -> newWithIvars(trace));
    }

    static String newWithIvars(TraceBuilder trace) {
        String owner = trace.allocWith(Trait.IVARS);
        trace.withIvars.add(owner);
        return owner;
    }

    static void ivar(TraceBuilder trace) {
        String owner = withIvars(trace);
        String ivar = Words.of(trace.oneOf(List.of(Ivars.Kind.values())));
        for (int stores = trace.between(0, 2); stores > 0; stores--) {
            String value = trace.oneIn(5) ? Words.NIL : trace.orOdd(trace.oneIn(2) ? trace::alloc : trace::other);
            trace.add(Op.SET_IVAR, owner, ivar, value);
            maybeReleaseAll(trace, value);
        }
        if (trace.oneIn(2) && trace.isUsable(owner)) {
            trace.add(Op.GET_IVAR, owner, ivar);
        }
    }

    /** Mostly an object that has had associations before. */
    static String owner(TraceBuilder trace) {
        Optional<String> earlier = trace.oneIn(3) ? Optional.empty() : trace.pick(trace.owners, trace::isUsable);
        return earlier.orElseGet(() -> {
            String owner = !trace.immortals.isEmpty() && trace.target.level().includes(Level.OBJC4) && trace.oneIn(4)
                    ? trace.oneOf(trace.immortals)
                    : trace.object();
            trace.owners.add(owner);
            return owner;
        });
    }

    private static String key(TraceBuilder trace) {
        return trace.target.level().includes(Level.OBJC4) && trace.oneIn(6) ? Words.NULL_KEY : trace.oneOf(KEYS);
    }

    static String policy(TraceBuilder trace) {
        return Words.of(trace.oneOf(
                Stream.of(Policy.values()).filter(trace.target::supports).toList()));
    }

    static void associate(TraceBuilder trace) {
        String owner = owner(trace);
        String value = trace.oneIn(6) ? Words.NIL : trace.orOdd(trace.oneIn(2) ? trace::alloc : trace::other);
        String key = key(trace);
        trace.add(Op.SET_ASSOCIATED, owner, key, value, policy(trace));
        if (trace.oneIn(4)) {
            PoolMoves.ensurePool(trace);
            trace.add(Op.GET_ASSOCIATED, owner, key);
        }
        maybeReleaseAll(trace, value);
    }

    static void readAssociation(TraceBuilder trace) {
        if (trace.oneIn(5)) {
            trace.add(Op.REMOVE_ASSOCIATED, trace.oneIn(10) ? Words.NIL : owner(trace));
        } else {
            PoolMoves.ensurePool(trace);
            trace.add(Op.GET_ASSOCIATED, owner(trace), key(trace));
        }
    }

    /** Many values on one owner, or a chain in which each value owns the next. */
    static void manyAssociations(TraceBuilder trace) {
        long count = trace.near(1L << trace.between(1, 5));
        String family = trace.fresh("o");
        String keys = trace.fresh("k");
        boolean chain = trace.oneIn(3);
        String owner = chain ? family + "[0]" : owner(trace);
        if (chain) {
            trace.add(Op.ALLOC, owner);
            trace.objects.add(owner);
        }
        String value = family + "[i+1]";
        trace.repeat(
                count,
                Call.of(Op.ALLOC, value),
                Call.of(
                        Op.SET_ASSOCIATED,
                        chain ? family + "[i]" : owner,
                        keys + "[i]",
                        value,
                        chain ? Words.of(trace.target.owningPolicy()) : policy(trace)),
                Call.of(Op.RELEASE, value));
        if (!chain) {
            PoolMoves.ensurePool(trace);
            trace.add(Op.GET_ASSOCIATED, owner, keys + "[" + trace.between(0, (int) count - 1) + "]");
        }
    }

    static void maybeReleaseAll(TraceBuilder trace, String value) {
        if (trace.oneIn(2)) {
            CountMoves.releaseAll(trace, value);
        }
    }
}
