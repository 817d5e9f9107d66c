package dev.arccheck.kit.internal.generate;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any operation from inside a callback, with the callback reached by each route that there is. */
final class ReentryMoves {
    private ReentryMoves() {}

    static void deallocWithSteps(TraceBuilder trace) {
        boolean inDestructor = trace.target.has(Capability.DESTRUCTOR_STEPS) && trace.oneIn(5);
        String object = inDestructor
                ? trace.allocWith(trace.target.supports(Trait.IVARS) && trace.oneIn(2) ? Trait.IVARS : Trait.DESTRUCTOR)
                : mortal(trace);
        String slot = trace.target.supports(Op.INIT_WEAK) && trace.oneIn(2) ? WeakMoves.newSlot(trace, object) : null;
        List<Step> death = death(trace, object);
        List<Step> body = trace.body(object, () -> {
            // What has just let go of the object is the likeliest to be in the middle of something.
            if (trace.oneIn(3)) {
                useAgain(trace, death);
            }
            playInCallback(trace, object, slot);
        });
        die(trace, inDestructor ? Callback.DESTRUCT : Callback.DEALLOC, object, body, death);
    }

    private static String mortal(TraceBuilder trace) {
        if (!trace.blocks.isEmpty() && trace.oneIn(3)) {
            return BlockMoves.owned(trace);
        }
        return trace.oneIn(4) ? ObjectMoves.unusual(trace) : trace.oneIn(2) ? trace.alloc() : trace.owned();
    }

    /** Reads or writes the cell whose store causes the dealloc, if one does. */
    private static void useAgain(TraceBuilder trace, List<Step> death) {
        Call last = (Call) death.get(death.size() - 1);
        if (Footprint.of(last).write().isEmpty()) {
            return;
        }
        Call read = switch (last.op()) {
            case SET_ASSOCIATED -> Call.of(Op.GET_ASSOCIATED, last.subject(), last.operand(1));
            case STORE_STRONG -> Call.of(Op.LOAD_STRONG, last.subject());
            case SET_IVAR -> Call.of(Op.GET_IVAR, last.subject(), last.operand(1));
            default -> Call.of(Op.GET_PROPERTY, last.subject(), last.operand(2));
        };
        trace.add(trace.oneIn(2) ? read : last);
    }

    private static void playInCallback(TraceBuilder trace, String object, @Nullable String slot) {
        for (int moves = trace.between(1, 3); moves > 0; moves--) {
            if (trace.oneIn(2)) {
                trace.playAnyNested();
            } else {
                AnyCall.on(trace, object, slot);
            }
        }
    }

    private static void die(TraceBuilder trace, String object, List<Step> body, List<Step> death) {
        die(trace, Callback.DEALLOC, object, body, death);
    }

    private static void die(TraceBuilder trace, Callback callback, String object, List<Step> body, List<Step> death) {
        List<Step> steps = new ArrayList<>(List.of(new Step.Hook(callback, object, body, Step.NO_LINE)));
        steps.addAll(death);
        trace.add(steps.toArray(Step[]::new));
    }

    /** Leaves the object's last reference with the trace, a pool, a hand-off, a variable, an ivar, a property or an association, and returns the steps that drop it. */
    private static List<Step> death(TraceBuilder trace, String object) {
        Op route = trace.oneOf(
                Op.RELEASE,
                Op.RELEASE,
                Op.POP,
                Op.EXIT_THREAD,
                Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE,
                Op.STORE_STRONG,
                Op.SET_IVAR,
                Op.SET_PROPERTY,
                Op.SET_PROPERTY_OPTIMIZED,
                Op.SET_ASSOCIATED,
                Op.SET_ASSOCIATED);
        List<Step> steps = new ArrayList<>();
        Call release = Call.of(Op.RELEASE, object).times(Math.max(1, Math.min(trace.owned(object), 2_000)));
        if (route == Op.POP) {
            String pool = trace.fresh("p");
            trace.add(Op.PUSH, pool);
            trace.add(Op.RETAIN_AUTORELEASE, object);
            Collections.addAll(steps, release, Call.of(Op.POP, pool));
        } else if (route == Op.EXIT_THREAD) {
            Collections.addAll(steps, Call.of(Op.RETAIN_AUTORELEASE, object), release, Call.of(route));
        } else if (route == Op.UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE) {
            PoolMoves.ensurePool(trace);
            Collections.addAll(
                    steps,
                    Call.of(Op.RETAIN, object),
                    release,
                    Call.of(Op.AUTORELEASE_RETURN_VALUE, object),
                    Call.of(route, object));
        } else if (route == Op.STORE_STRONG) {
            trace.add(route, "v", object);
            Collections.addAll(steps, release, Call.of(route, "v", Words.NIL));
        } else if (route == Op.SET_IVAR) {
            String owner = trace.allocWith(Trait.IVARS);
            trace.add(route, owner, Words.of(Ivars.Kind.STRONG), object);
            Call replace = Call.of(route, owner, Words.of(Ivars.Kind.STRONG), Words.NIL);
            Collections.addAll(steps, release, trace.oneIn(3) ? replace : Call.of(Op.RELEASE, owner));
        } else if (route.needsIvars()) {
            String owner = OwnerMoves.newWithIvars(trace);
            String policy = PropertyMoves.policy(trace);
            trace.add(route, owner, object, policy);
            Collections.addAll(
                    steps, release, Call.of(route, owner, trace.oneIn(2) ? Words.NIL : trace.alloc(), policy));
        } else if (route == Op.SET_ASSOCIATED) {
            String owner = trace.alloc();
            trace.owners.add(owner);
            trace.add(
                    route,
                    owner,
                    "k",
                    object,
                    Words.of(trace.oneOf(Stream.of(Policy.RETAIN, Policy.RETAIN_NONATOMIC, Policy.COPY)
                            .filter(trace.target::supports)
                            .toList())));
            Call replace =
                    Call.of(route, owner, "k", trace.oneIn(2) ? Words.NIL : trace.alloc(), OwnerMoves.policy(trace));
            Collections.addAll(
                    steps,
                    release,
                    trace.oneOf(List.of(replace, Call.of(Op.REMOVE_ASSOCIATED, owner), Call.of(Op.RELEASE, owner))));
        } else {
            steps.add(release);
        }
        if (trace.target.supports(Op.PUSH) && route != Op.POP && trace.oneIn(2)) {
            PoolMoves.ensurePool(trace);
        }
        return steps;
    }

    /** A +initialize with steps of its own, and then any first use of its instance. */
    static void initialize(TraceBuilder trace) {
        if (!trace.target.supports(Trait.UNINITIALIZED)) {
            return;
        }
        String object = trace.target.supports(Trait.RAW) && trace.oneIn(3)
                ? trace.allocWith(Trait.RAW, Trait.UNINITIALIZED)
                : trace.allocWith(Trait.UNINITIALIZED);
        List<Step> body = trace.body(object, () -> {
            if (trace.target.level().includes(Level.OBJC4)) {
                playInCallback(trace, object, null);
            } else {
                playAlone(trace);
            }
        });
        trace.add(new Step.Hook(Callback.INITIALIZE, object, body, Step.NO_LINE));
        if (trace.target.supports(Op.INIT_WEAK) && trace.oneIn(2)) {
            WeakMoves.newSlot(trace, object);
        } else {
            AnyCall.on(trace, object, null);
            trace.add(Op.RETAIN, object);
        }
    }

    /** Steps on an object of their own, which share only the runtime's locks and tables with the rest of the trace. */
    private static void playAlone(TraceBuilder trace) {
        String own = trace.fresh("o");
        String slot = trace.target.supports(Op.INIT_WEAK) ? trace.fresh("w") : null;
        List<String> pools = trace.target.supports(Op.PUSH) ? List.of(trace.fresh("p")) : List.of();
        pools.forEach(pool -> trace.add(Op.PUSH, pool));
        trace.add(Op.ALLOC, own);
        if (slot != null) {
            trace.add(Op.INIT_WEAK, slot, own);
        }
        AnyCall.on(trace, own, slot);
        trace.add(Op.RELEASE, own);
        pools.forEach(pool -> trace.add(Op.POP, pool));
    }

    /** The breaches of the contract whose outcome objc4 defines. */
    static void misuse(TraceBuilder trace) {
        Op op = trace.oneOf(Op.RELEASE, Op.AUTORELEASE, Op.SET_ASSOCIATED, Op.POP, Op.OVERWRITE_WEAK);
        if (op == Op.POP) {
            for (int moves = trace.between(2, 5); moves > 0; moves--) {
                trace.oneOf(List.of(Move.PUSH, Move.PUSH, Move.POP, Move.POP, Move.AUTORELEASE))
                        .play(trace);
            }
            trace.pick(trace.poolsPushed, pool -> !trace.openPools().contains(pool))
                    .ifPresent(pool -> trace.add(Call.of(op, pool).asMisuse()));
        } else if (op == Op.OVERWRITE_WEAK) {
            String referent = trace.alloc();
            String slot = WeakMoves.newSlot(trace, referent);
            String value = trace.orOdd(trace::other);
            trace.add(
                    Call.of(op, slot, value).asMisuse(), Call.of(Op.RELEASE, referent), Call.of(Op.DESTROY_WEAK, slot));
        } else if (op == Op.SET_ASSOCIATED) {
            String late = trace.other();
            String owner = trace.alloc();
            String value = trace.alloc();
            trace.add(op, owner, "k", value, Words.of(Policy.RETAIN));
            die(
                    trace,
                    value,
                    List.of(Call.of(op, owner, "j", late, OwnerMoves.policy(trace))
                            .asMisuse()),
                    List.of(Call.of(Op.RELEASE, value), Call.of(Op.RELEASE, owner)));
        } else if (op == Op.RELEASE || poolSkipsTheDying(trace)) {
            String object = op == Op.RELEASE ? trace.owned() : trace.allocWith();
            List<Step> body = new ArrayList<>(List.of(Call.of(op, object).asMisuse()));
            if (trace.target.supports(Op.RETAIN_COUNT)) {
                body.add(Call.of(Op.RETAIN_COUNT, object));
            }
            die(trace, object, body, death(trace, object));
        }
    }

    /** In 779.1 the pool takes a dying object, and what its pop then does to freed memory is not defined. */
    private static boolean poolSkipsTheDying(TraceBuilder trace) {
        return requireNonNull(trace.target.claim().profile()).release() != Release.OBJC4_779_1;
    }
}
