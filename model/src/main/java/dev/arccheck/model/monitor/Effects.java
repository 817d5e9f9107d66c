package dev.arccheck.model.monitor;

import static dev.arccheck.spec.trace.Words.NIL;

import dev.arccheck.model.monitor.Lives.Ref;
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

/** What each operation does to the {@link Ledger}. */
final class Effects {
    private final Claim claim;
    private final Function<String, Set<Trait>> traits;

    Effects(Claim claim, Function<String, Set<Trait>> traits) {
        this.claim = claim;
        this.traits = traits;
    }

    /** The part that does not depend on the result. It comes before any dealloc that the call causes. */
    void begin(Ledger ledger, int thread, int id, Call call) {
        Lives lives = ledger.lives();
        switch (call.op()) {
            case ALLOC, ALLOC_BESIDE -> lives.born(call.subject());
            case RETAIN -> lives.gain(call.subject(), call.times());
            case RELEASE -> lives.drop(call.subject(), call.times());
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE -> {
                lives.gain(call.subject(), call.count() - lives.certain(call.subject()));
                if (call.count() > Limits.COUNT / 2) {
                    // From here the count can pin, and then the object never dies.
                    lives.mayGain(new Ref(call.subject(), 1, Rule.LIFE_NOT_LATE));
                }
            }
            case COPY_WEAK -> ledger.copyWeak(id, call.subject(), call.operand(1));
            case MOVE_WEAK ->
                ledger.moveWeak(
                        id, call.subject(), call.operand(1), claim.level().includes(Level.OBJC4));
            case DESTROY_WEAK -> ledger.slots().remove(call.subject());
            case PUSH -> ledger.pools(thread).push(call.subject());
            case POP -> ledger.pools(thread).beginPop(lives, call.subject());
            case EXIT_THREAD -> ledger.pools(thread).beginPop(lives, Pools.BASE);
            case AUTORELEASE, AUTORELEASE_RETURN_VALUE ->
                ledger.autorelease(
                        thread, call.subject(), call.times(), call.op().returns());
            case RETAIN_AUTORELEASE, RETAIN_AUTORELEASE_RETURN_VALUE -> {
                lives.gain(call.subject(), call.times());
                ledger.autorelease(
                        thread, call.subject(), call.times(), call.op().returns());
            }
            case RETAIN_AUTORELEASED_RETURN_VALUE -> {
                lives.gain(call.subject(), 1);
                ledger.pools(thread).offer(lives, call.subject());
            }
            case UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE -> ledger.pools(thread).offer(lives, call.subject());
            case STORE_STRONG -> ledger.storeStrong(id, call.subject(), call.operand(1));
            case SET_IVAR -> setIvar(ledger, id, call);
            case SET_ASSOCIATED ->
                ledger.setAssociation(
                        id, call.subject(), call.operand(1), new Ledger.Association(call.operand(2), call.policy()));
            case REMOVE_ASSOCIATED -> ledger.removeAssociations(id, call.subject());
            default -> {}
        }
    }

    /** The part that judges the result. */
    void end(Ledger ledger, int thread, Call call, String result) {
        Lives lives = ledger.lives();
        Runnable effect = switch (call.op()) {
            case RETAIN,
                    AUTORELEASE,
                    RETAIN_AUTORELEASE,
                    AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASED_RETURN_VALUE,
                    UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE ->
                () -> ledger.expect(Rule.CALL_RETURNS_ARGUMENT, call.subject(), result);
            case TRY_RETAIN ->
                () -> {
                    // Judged at every level, since the trace goes on to release what it gave.
                    ledger.expect(Rule.COUNT_TRY_RETAIN, String.valueOf(!lives.isDead(call.subject())), result);
                    lives.gain(call.subject(), call.times());
                };
            case IS_DEALLOCATING ->
                atObjc4(() ->
                        ledger.expect(Rule.COUNT_TRY_RETAIN, String.valueOf(lives.isDead(call.subject())), result));
            case RETAIN_COUNT -> atObjc4(() -> lives.counted(call.subject(), result));
            case INIT_WEAK, STORE_WEAK, INIT_WEAK_OR_NIL, STORE_WEAK_OR_NIL ->
                () -> ledger.storeWeak(call.subject(), call.operand(1), refusesWeak(call.operand(1)), result);
            case LOAD_WEAK_RETAINED -> () -> loadRetained(ledger, call.subject(), call.times(), result);
            case LOAD_WEAK ->
                () -> {
                    loadRetained(ledger, call.subject(), call.times(), result);
                    ledger.autorelease(thread, result, call.times(), false);
                };
            case POP, EXIT_THREAD ->
                () -> {
                    if (ledger.pools(thread).endPop(lives)) {
                        ledger.tested().accept(Rule.POOL_DRAINS);
                    }
                };
            case LOAD_STRONG -> () -> ledger.load(call.subject(), result);
            case GET_IVAR ->
                call.ivar() == Ivars.Kind.WEAK
                        ? () -> loadRetained(ledger, Ledger.ivar(call.subject(), call.ivar()), 1, result)
                        : () -> ledger.load(Ledger.ivar(call.subject(), call.ivar()), result);
            case GET_ASSOCIATED -> () -> ledger.getAssociation(thread, call.subject(), call.operand(1), result);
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
    void endWithoutResult(Ledger ledger, Call call) {
        switch (call.op()) {
            case INIT_WEAK, STORE_WEAK, INIT_WEAK_OR_NIL, STORE_WEAK_OR_NIL ->
                ledger.storeWeak(call.subject(), call.operand(1), refusesWeak(call.operand(1)), null);
            case TRY_RETAIN -> mayRetain(ledger, call.subject(), call);
            case LOAD_WEAK_RETAINED, LOAD_WEAK -> mayRetain(ledger, ledger.referent(call.subject()), call);
            case GET_IVAR -> mayRetain(ledger, ledger.referent(Ledger.ivar(call.subject(), call.ivar())), call);
            case GET_ASSOCIATED -> {
                Ledger.Association pair = ledger.association(call.subject(), call.operand(1));
                mayRetain(ledger, pair.policy().owns() ? pair.value() : NIL, call);
            }
            default -> {}
        }
    }

    private static void mayRetain(Ledger ledger, String value, Call call) {
        ledger.lives().mayGain(new Ref(value, call.times(), Rule.LIFE_NOT_LATE));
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

    private void setIvar(Ledger ledger, int id, Call call) {
        String ivar = Ledger.ivar(call.subject(), call.ivar());
        String value = call.operand(2);
        switch (call.ivar()) {
            case STRONG -> ledger.storeStrong(id, ivar, value);
            case WEAK -> ledger.storeWeak(ivar, value, refusesWeak(value), null);
            case UNRETAINED -> ledger.variables().put(ivar, value);
        }
    }

    private void loadRetained(Ledger ledger, String slot, long times, String result) {
        ledger.loadWeak(slot, value -> traits.apply(value).contains(Trait.REFUSES_LOAD), result);
        ledger.lives().gain(result, times);
    }

    private boolean refusesWeak(String value) {
        return traits.apply(value).contains(Trait.REFUSES_WEAK);
    }
}
