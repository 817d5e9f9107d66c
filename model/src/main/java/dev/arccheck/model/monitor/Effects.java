package dev.arccheck.model.monitor;

import static dev.arccheck.spec.trace.Words.NIL;

import dev.arccheck.model.monitor.Counts.Ref;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** What each operation does to the {@link ReferenceState}. */
final class Effects {
    private final Claim claim;
    private final Function<String, Set<Trait>> traits;

    Effects(Claim claim, Function<String, Set<Trait>> traits) {
        this.claim = claim;
        this.traits = traits;
    }

    /** The part that does not depend on the result. It comes before any dealloc that the call causes. */
    void begin(ReferenceState state, int thread, int id, Call call) {
        Counts counts = state.counts();
        switch (call.op()) {
            case ALLOC, ALLOC_BESIDE -> counts.born(call.subject());
            case RETAIN -> counts.gain(call.subject(), call.times());
            case RELEASE -> counts.drop(call.subject(), call.times());
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE -> {
                counts.gain(call.subject(), call.count() - counts.certain(call.subject()));
                if (call.count() > Limits.COUNT / 2) {
                    // From here the count can pin, and then the object never dies.
                    counts.mayGain(new Ref(call.subject(), 1, Rule.LIFE_NOT_LATE));
                }
            }
            case COPY_WEAK -> state.copyWeak(id, call.subject(), call.operand(1));
            case MOVE_WEAK ->
                state.moveWeak(
                        id, call.subject(), call.operand(1), claim.level().includes(Level.OBJC4));
            case DESTROY_WEAK -> state.slots().remove(call.subject());
            case PUSH -> state.pools(thread).push(call.subject());
            case POP -> state.pools(thread).beginPop(counts, call.subject());
            case EXIT_THREAD -> state.pools(thread).beginPop(counts, Pools.BASE);
            case AUTORELEASE, AUTORELEASE_RETURN_VALUE ->
                state.autorelease(
                        thread, call.subject(), call.times(), call.op().returns());
            case RETAIN_AUTORELEASE, RETAIN_AUTORELEASE_RETURN_VALUE -> {
                counts.gain(call.subject(), call.times());
                state.autorelease(
                        thread, call.subject(), call.times(), call.op().returns());
            }
            case RETAIN_AUTORELEASED_RETURN_VALUE -> {
                counts.gain(call.subject(), 1);
                state.pools(thread).offer(counts, call.subject());
            }
            case UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE -> state.pools(thread).offer(counts, call.subject());
            case STORE_STRONG -> state.storeStrong(id, call.subject(), call.operand(1));
            case SET_IVAR -> setIvar(state, id, call);
            case SET_ASSOCIATED ->
                state.setAssociation(
                        id,
                        call.subject(),
                        call.operand(1),
                        new ReferenceState.Association(call.operand(2), call.policy()));
            case REMOVE_ASSOCIATED -> state.removeAssociations(id, call.subject());
            default -> {}
        }
    }

    /** The part that judges the result. */
    void end(ReferenceState state, int thread, Call call, String result) {
        Counts counts = state.counts();
        Runnable effect = switch (call.op()) {
            case RETAIN,
                    AUTORELEASE,
                    RETAIN_AUTORELEASE,
                    AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASED_RETURN_VALUE,
                    UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE ->
                () -> state.expect(Rule.CALL_RETURNS_ARGUMENT, call.subject(), result);
            case TRY_RETAIN ->
                () -> {
                    // Judged at every level, since the trace goes on to release what it gave.
                    state.expect(Rule.COUNT_TRY_RETAIN, String.valueOf(!counts.isDead(call.subject())), result);
                    counts.gain(call.subject(), call.times());
                };
            case IS_DEALLOCATING ->
                atObjc4(() ->
                        state.expect(Rule.COUNT_TRY_RETAIN, String.valueOf(counts.isDead(call.subject())), result));
            case RETAIN_COUNT -> atObjc4(() -> counts.counted(call.subject(), result));
            case INIT_WEAK, STORE_WEAK, INIT_WEAK_OR_NIL, STORE_WEAK_OR_NIL ->
                () -> state.storeWeak(call.subject(), call.operand(1), refusesWeak(call.operand(1)), result);
            case LOAD_WEAK_RETAINED -> () -> loadRetained(state, call.subject(), call.times(), result);
            case LOAD_WEAK ->
                () -> {
                    loadRetained(state, call.subject(), call.times(), result);
                    state.autorelease(thread, result, call.times(), false);
                };
            case POP, EXIT_THREAD ->
                () -> {
                    if (state.pools(thread).endPop(counts)) {
                        state.tested().accept(Rule.POOL_DRAINS);
                    }
                };
            case LOAD_STRONG -> () -> state.load(call.subject(), result);
            case GET_IVAR ->
                call.ivar() == Ivars.Kind.WEAK
                        ? () -> loadRetained(state, ReferenceState.ivar(call.subject(), call.ivar()), 1, result)
                        : () -> state.load(ReferenceState.ivar(call.subject(), call.ivar()), result);
            case GET_ASSOCIATED -> () -> state.getAssociation(thread, call.subject(), call.operand(1), result);
            case ALLOC,
                    ALLOC_BESIDE,
                    TAGGED,
                    LITERAL,
                    CLASS_OBJECT,
                    SET_CLASS,
                    RELEASE,
                    PRESET_COUNT,
                    PRESET_COUNT_FROM_ABOVE,
                    COPY_WEAK,
                    MOVE_WEAK,
                    DESTROY_WEAK,
                    PEEK_WEAK,
                    OVERWRITE_WEAK,
                    PUSH,
                    STORE_STRONG,
                    SET_IVAR,
                    SET_ASSOCIATED,
                    REMOVE_ASSOCIATED,
                    EXPECT -> () -> {};
        };
        effect.run();
    }

    /** What other threads could see of {@link #end}, for a call that has not returned. It judges nothing. */
    void endWithoutResult(ReferenceState state, Call call) {
        switch (call.op()) {
            case INIT_WEAK, STORE_WEAK, INIT_WEAK_OR_NIL, STORE_WEAK_OR_NIL ->
                state.storeWeak(call.subject(), call.operand(1), refusesWeak(call.operand(1)), null);
            case TRY_RETAIN -> mayRetain(state, call.subject(), call);
            case LOAD_WEAK_RETAINED, LOAD_WEAK -> mayRetain(state, state.referent(call.subject()), call);
            case GET_IVAR -> mayRetain(state, state.referent(ReferenceState.ivar(call.subject(), call.ivar())), call);
            case GET_ASSOCIATED -> {
                ReferenceState.Association pair = state.association(call.subject(), call.operand(1));
                mayRetain(state, pair.policy().owns() ? pair.value() : NIL, call);
            }
            default -> {}
        }
    }

    private static void mayRetain(ReferenceState state, String value, Call call) {
        state.counts().mayGain(new Ref(value, call.times(), Rule.LIFE_NOT_LATE));
    }

    /** Whether the runtime has declared that it aborts in this call. */
    boolean mayAbort(Call call, Predicate<String> isDeallocating) {
        String stored = switch (call.op()) {
            case INIT_WEAK, STORE_WEAK -> call.operand(1);
            case SET_IVAR -> call.ivar() == Ivars.Kind.WEAK ? call.operand(2) : NIL;
            default -> NIL;
        };
        return (claim.abortsOnDyingStore() && (isDeallocating.test(stored) || refusesWeak(stored)))
                || (call.op() == Op.SET_ASSOCIATED
                        && traits.apply(call.subject()).contains(Trait.FORBIDS_ASSOCIATIONS));
    }

    private Runnable atObjc4(Runnable check) {
        return claim.level().includes(Level.OBJC4) ? check : () -> {};
    }

    private void setIvar(ReferenceState state, int id, Call call) {
        String ivar = ReferenceState.ivar(call.subject(), call.ivar());
        String value = call.operand(2);
        switch (call.ivar()) {
            case STRONG -> state.storeStrong(id, ivar, value);
            case WEAK -> state.storeWeak(ivar, value, refusesWeak(value), null);
            case UNRETAINED -> state.variables().put(ivar, value);
        }
    }

    private void loadRetained(ReferenceState state, String slot, long times, String result) {
        state.loadWeak(slot, value -> traits.apply(value).contains(Trait.REFUSES_LOAD), result);
        state.counts().gain(result, times);
    }

    private boolean refusesWeak(String value) {
        return traits.apply(value).contains(Trait.REFUSES_WEAK);
    }
}
