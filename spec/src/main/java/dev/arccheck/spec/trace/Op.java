package dev.arccheck.spec.trace;

import static dev.arccheck.spec.runtime.Capability.ASSOCIATIONS;
import static dev.arccheck.spec.runtime.Capability.AUTORELEASED_LOADS;
import static dev.arccheck.spec.runtime.Capability.BLOCKS;
import static dev.arccheck.spec.runtime.Capability.CLASS_CHANGES;
import static dev.arccheck.spec.runtime.Capability.COUNTS;
import static dev.arccheck.spec.runtime.Capability.IMMORTALS;
import static dev.arccheck.spec.runtime.Capability.IVARS;
import static dev.arccheck.spec.runtime.Capability.PLACEMENT;
import static dev.arccheck.spec.runtime.Capability.POOLS;
import static dev.arccheck.spec.runtime.Capability.PRESETS;
import static dev.arccheck.spec.runtime.Capability.RAW_SLOTS;
import static dev.arccheck.spec.runtime.Capability.RETURN_VALUES;
import static dev.arccheck.spec.runtime.Capability.STRONG_VARIABLES;
import static dev.arccheck.spec.runtime.Capability.THREAD_EXIT;
import static dev.arccheck.spec.runtime.Capability.UNSAFE_CLAIMS;
import static dev.arccheck.spec.runtime.Capability.WEAK;
import static dev.arccheck.spec.runtime.Capability.WEAK_OR_NIL;
import static dev.arccheck.spec.trace.Operand.COUNT;
import static dev.arccheck.spec.trace.Operand.IVAR;
import static dev.arccheck.spec.trace.Operand.KEY;
import static dev.arccheck.spec.trace.Operand.NEW_OBJECT;
import static dev.arccheck.spec.trace.Operand.OBJECT;
import static dev.arccheck.spec.trace.Operand.POLICY;
import static dev.arccheck.spec.trace.Operand.POOL;
import static dev.arccheck.spec.trace.Operand.SLOT;
import static dev.arccheck.spec.trace.Operand.TRAITS;
import static dev.arccheck.spec.trace.Operand.VALUE;
import static dev.arccheck.spec.trace.Operand.VARIABLE;
import static dev.arccheck.spec.trace.Signature.takes;

import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Primitives.Literal;
import dev.arccheck.spec.trace.Primitives.Question;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The operations of a trace, plainest first. Each entry is the one definition of its operation: its signature, and its
 * contract as {@link Primitives}.
 */
@SuppressWarnings("ImmutableEnumChecker") // signatures and contracts never change
public enum Op {
    ALLOC(takes(NEW_OBJECT, TRAITS), (call, to) -> to.allocate(call.subject(), call.traits(), null)),
    ALLOC_BESIDE(
            takes(NEW_OBJECT, OBJECT, TRAITS).needs(PLACEMENT),
            (call, to) -> to.allocate(call.subject(), call.traits(), call.operand(1))),
    TAGGED(takes(NEW_OBJECT).needs(Capability.TAGGED), (call, to) -> to.makeImmortal(call.subject())),
    LITERAL(takes(NEW_OBJECT).needs(IMMORTALS), (call, to) -> to.makeImmortal(call.subject())),
    CLASS_OBJECT(takes(NEW_OBJECT).needs(IMMORTALS), (call, to) -> to.makeImmortal(call.subject())),
    SET_CLASS(takes(OBJECT, TRAITS).needs(CLASS_CHANGES), (call, to) -> to.changeClass(call.subject(), call.traits())),

    RETAIN(takes(VALUE).calls("retain").inBulk().givesArgument(), (call, to) -> {
        to.send(Selector.RETAIN, call.subject(), call.times());
        to.acquire(call.subject(), call.times());
    }),
    RELEASE(takes(VALUE).inBulk(), (call, to) -> {
        to.send(Selector.RELEASE, call.subject(), call.times());
        to.release(call.subject(), call.times());
    }),
    TRY_RETAIN(
            takes(OBJECT).calls("try_retain").needs(COUNTS).inBulk().gives(Answer.TRUTH, Rule.COUNT_TRY_RETAIN),
            (call, to) -> to.tryAcquire(call.subject(), call.times())),
    RETAIN_COUNT(
            takes(OBJECT).calls("retain_count").needs(COUNTS).gives(Answer.NUMBER, Rule.COUNT_EXACT),
            (call, to) -> to.ask(call.subject(), Question.COUNT)),
    IS_DEALLOCATING(
            takes(OBJECT).calls("is_deallocating").needs(COUNTS).gives(Answer.TRUTH, Rule.COUNT_TRY_RETAIN),
            (call, to) -> to.ask(call.subject(), Question.IS_DEALLOCATING)),
    RETAIN_IF_LIVE(
            takes(OBJECT).calls("retain_if_live").needs(Capability.DEAD_OBJECTS).gives(Answer.VALUE, Rule.DEAD_RETAIN),
            (call, to) -> to.acquireIfLive(call.subject())),
    /** It answers whether the runtime refused. */
    SURPLUS_RELEASE(
            takes(OBJECT)
                    .calls("refuses_release")
                    .needs(Capability.SURPLUS_RELEASES)
                    .gives(Answer.TRUTH, Rule.DEAD_RELEASE),
            (call, to) -> to.ask(call.subject(), Question.REFUSES_RELEASE)),
    /** A program has one wherever a deferred dealloc is due, so a trace needs none. */
    COLLECT(takes().calls("collect").needs(Capability.COLLECT), (call, to) -> {}),
    PRESET_COUNT(takes(OBJECT, COUNT).needs(PRESETS), (call, to) -> to.presetCount(call.subject(), call.count())),
    PRESET_COUNT_FROM_ABOVE(
            takes(OBJECT, COUNT).needs(PRESETS), (call, to) -> to.presetCount(call.subject(), call.count())),

    INIT_WEAK(takes(SLOT, VALUE).calls("weak_init").needs(WEAK).gives(Answer.VALUE, Rule.WEAK_STORE), (call, to) -> {
        to.open(call.slot(0));
        to.storeWeak(call.slot(0), call.operand(1), true);
    }),
    STORE_WEAK(
            takes(SLOT, VALUE).calls("weak_store").needs(WEAK).gives(Answer.VALUE, Rule.WEAK_STORE),
            (call, to) -> to.storeWeak(call.slot(0), call.operand(1), true)),
    INIT_WEAK_OR_NIL(
            takes(SLOT, VALUE).calls("weak_init_or_nil").needs(WEAK_OR_NIL).gives(Answer.VALUE, Rule.WEAK_STORE),
            (call, to) -> {
                to.open(call.slot(0));
                to.storeWeak(call.slot(0), call.operand(1), false);
            }),
    STORE_WEAK_OR_NIL(
            takes(SLOT, VALUE).calls("weak_store_or_nil").needs(WEAK_OR_NIL).gives(Answer.VALUE, Rule.WEAK_STORE),
            (call, to) -> to.storeWeak(call.slot(0), call.operand(1), false)),
    LOAD_WEAK_RETAINED(
            takes(SLOT).calls("weak_load").needs(WEAK).inBulk().gives(Answer.VALUE, Rule.WEAK_LOAD),
            (call, to) -> to.loadWeak(call.slot(0), call.times())),
    LOAD_WEAK(
            takes(SLOT)
                    .calls("weak_load_autoreleased")
                    .needs(AUTORELEASED_LOADS)
                    .inBulk()
                    .gives(Answer.VALUE, Rule.WEAK_LOAD)
                    .definedBy(LOAD_WEAK_RETAINED),
            (call, to) -> to.autorelease(to.loadWeak(call.slot(0), call.times()), call.times())),
    COPY_WEAK(
            takes(SLOT, SLOT)
                    .calls("weak_copy")
                    .needs(WEAK)
                    .unless(Deviation.NO_WEAK_COPIES)
                    .definedBy(LOAD_WEAK_RETAINED),
            (call, to) -> {
                to.open(call.slot(0));
                to.copyWeak(call.slot(0), call.slot(1), false);
            }),
    MOVE_WEAK(takes(SLOT, SLOT).calls("weak_move").needs(WEAK).unless(Deviation.NO_WEAK_MOVES), (call, to) -> {
        to.open(call.slot(0));
        to.copyWeak(call.slot(0), call.slot(1), true);
    }),
    DESTROY_WEAK(takes(SLOT).calls("weak_destroy").needs(WEAK), (call, to) -> to.close(call.slot(0))),
    PEEK_WEAK(
            takes(SLOT).needs(RAW_SLOTS).atObjc4().gives(Answer.VALUE, Rule.WEAK_RAW_SLOT),
            (call, to) -> to.peek(call.slot(0))),
    OVERWRITE_WEAK(
            takes(SLOT, VALUE).needs(RAW_SLOTS).atObjc4(), (call, to) -> to.overwrite(call.slot(0), call.operand(1))),

    PUSH(takes(POOL).needs(POOLS).gives(Answer.TOKEN, Rule.POOL_PLACEHOLDER), (call, to) -> to.push(call.subject())),
    POP(takes(POOL).needs(POOLS), (call, to) -> to.pop(call.subject())),
    AUTORELEASE(takes(VALUE).calls("autorelease").needs(POOLS).inBulk().givesArgument(), (call, to) -> {
        to.send(Selector.AUTORELEASE, call.subject(), call.times());
        to.autorelease(call.subject(), call.times());
    }),
    RETAIN_AUTORELEASE(
            takes(VALUE)
                    .calls("retain_autorelease")
                    .needs(POOLS)
                    .inBulk()
                    .givesArgument()
                    .definedBy(RETAIN, AUTORELEASE),
            (call, to) -> {
                RETAIN.expand(call, to);
                AUTORELEASE.expand(call, to);
            }),
    EXIT_THREAD(takes().needs(THREAD_EXIT), (call, to) -> to.pop(Primitives.ALL_POOLS)),

    AUTORELEASE_RETURN_VALUE(
            takes(VALUE).calls("autorelease_return_value").needs(RETURN_VALUES).givesArgument(),
            (call, to) -> to.handOff(call.subject(), false)),
    RETAIN_AUTORELEASE_RETURN_VALUE(
            takes(VALUE)
                    .calls("retain_autorelease_return_value")
                    .needs(RETURN_VALUES)
                    .givesArgument()
                    .definedBy(RETAIN, AUTORELEASE_RETURN_VALUE),
            (call, to) -> to.handOff(call.subject(), true)),
    RETAIN_AUTORELEASED_RETURN_VALUE(
            takes(VALUE)
                    .calls("retain_autoreleased_return_value")
                    .needs(RETURN_VALUES)
                    .givesArgument(),
            (call, to) -> to.accept(call.subject(), true)),
    UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE(
            takes(VALUE)
                    .calls("unsafe_claim_autoreleased_return_value")
                    .needs(UNSAFE_CLAIMS)
                    .givesArgument(),
            (call, to) -> to.accept(call.subject(), false)),

    STORE_STRONG(
            takes(VARIABLE, VALUE).calls("store_strong").needs(STRONG_VARIABLES),
            (call, to) -> to.swap(Cell.variable(call.subject()), call.operand(1), Policy.RETAIN_NONATOMIC)),
    LOAD_STRONG(
            takes(VARIABLE).needs(STRONG_VARIABLES).gives(Answer.VALUE, Rule.STRONG_VALUE),
            (call, to) -> to.read(Cell.variable(call.subject()))),
    SET_IVAR(takes(OBJECT, IVAR, VALUE).needs(IVARS), (call, to) -> {
        Cell ivar = Cell.ivar(call.subject(), call.operand(1));
        switch (call.ivar()) {
            case STRONG -> to.swap(ivar, call.operand(2), Policy.RETAIN_NONATOMIC);
            case WEAK -> to.storeWeak(ivar, call.operand(2), true);
            case UNRETAINED -> to.swap(ivar, call.operand(2), Policy.ASSIGN);
        }
    }),
    GET_IVAR(takes(OBJECT, IVAR).needs(IVARS).gives(Answer.VALUE, Rule.STRONG_VALUE), (call, to) -> {
        Cell ivar = Cell.ivar(call.subject(), call.operand(1));
        switch (call.ivar()) {
            case STRONG, UNRETAINED -> to.read(ivar);
            case WEAK -> to.loadWeak(ivar, 1);
        }
    }),

    SET_ASSOCIATED(
            takes(OBJECT, KEY, VALUE, POLICY).calls("associate").needs(ASSOCIATIONS),
            (call, to) -> to.swap(Cell.association(call.subject(), call.operand(1)), call.operand(2), call.policy())),
    GET_ASSOCIATED(
            takes(OBJECT, KEY).calls("associated").needs(ASSOCIATIONS).gives(Answer.VALUE, Rule.ASSOC_VALUE),
            (call, to) -> to.get(Cell.association(call.subject(), call.operand(1)), true)),
    REMOVE_ASSOCIATED(
            takes(VALUE).calls("remove_associations").needs(ASSOCIATIONS).unless(Deviation.NO_REMOVE_ALL),
            (call, to) -> to.removeAssociations(call.subject())),

    SET_PROPERTY(
            takes(OBJECT, VALUE, POLICY).calls("set_property").needs(Capability.PROPERTIES),
            (call, to) -> to.swap(Cell.property(call.subject()), call.operand(1), call.policy())),
    SET_PROPERTY_OPTIMIZED(
            takes(OBJECT, VALUE, POLICY).calls("set_property_optimized").needs(Capability.OPTIMIZED_SETTERS),
            SET_PROPERTY::expand),
    GET_PROPERTY(
            takes(OBJECT, POLICY).needs(Capability.PROPERTIES).gives(Answer.VALUE, Rule.PROPERTY_VALUE),
            (call, to) -> to.get(Cell.property(call.subject()), call.policy().atomic())),
    /** Each word of the struct is an unretained pointer to the value. */
    SET_STRUCT(
            takes(Operand.STRUCT, VALUE).needs(Capability.ATOMIC_STRUCTS),
            (call, to) -> to.swap(Cell.struct(call.subject()), call.operand(1), Policy.ASSIGN)),
    GET_STRUCT(
            takes(Operand.STRUCT).needs(Capability.ATOMIC_STRUCTS).gives(Answer.VALUE, Rule.PROPERTY_STRUCT),
            (call, to) -> to.read(Cell.struct(call.subject()))),

    STACK_BLOCK(
            takes(NEW_OBJECT, VALUE).needs(BLOCKS),
            (call, to) -> to.makeLiteral(call.subject(), Literal.STACK_BLOCK, call.operand(1))),
    GLOBAL_BLOCK(
            takes(NEW_OBJECT).needs(BLOCKS),
            (call, to) -> to.makeLiteral(call.subject(), Literal.GLOBAL_BLOCK, Words.NIL)),
    /** A {@code release} of it is the end of its scope. */
    BYREF(takes(NEW_OBJECT).needs(BLOCKS), (call, to) -> to.makeLiteral(call.subject(), Literal.BYREF, Words.NIL)),
    BLOCK_COPY(
            takes(VALUE).calls("block_copy").needs(BLOCKS).givesArgument(), (call, to) -> to.copyBlock(call.subject())),
    RETAIN_BLOCK(takes(VALUE).calls("retain_block").needs(BLOCKS).givesArgument(), BLOCK_COPY::expand),
    BLOCK_RELEASE(takes(VALUE).calls("block_release").needs(BLOCKS), (call, to) -> to.release(call.subject(), 1)),
    GET_CAPTURE(
            takes(OBJECT).calls("captured").needs(BLOCKS).gives(Answer.VALUE, Rule.BLOCK_CAPTURE),
            (call, to) -> to.readCapture(call.subject())),

    /**
     * Gives back the reference that the load just before it took, in a thread, where the trace cannot know the result. A history
     * has a release of that object in its place, or nothing if the load gave nil.
     */
    RELEASE_LOADED(takes().needs(Capability.LONG_THREADS), (call, to) -> {}),

    /** Written {@code expect live a} or {@code expect dead a}. */
    EXPECT(
            takes(OBJECT).gives(Answer.LIFE, Rule.TRACE_EXPECTATION),
            (call, to) -> to.ask(call.subject(), Question.HAS_DIED));

    private final Signature signature;
    private final Operand[] operands;
    private final BiConsumer<Step.Call, Primitives> contract;

    Op(Signature signature, BiConsumer<Step.Call, Primitives> contract) {
        this.signature = signature;
        this.contract = contract;
        operands = signature.operands().toArray(Operand[]::new);
    }

    /** See {@link Step.Call#expand}. */
    void expand(Step.Call call, Primitives to) {
        contract.accept(call, to);
    }

    /** What a target needs for this operation, beyond the core. */
    public Optional<Capability> capability() {
        return Optional.ofNullable(signature.capability());
    }

    /** The deviation by which a target that has the capability says that it lacks this one operation. */
    public Optional<Deviation> omittedBy() {
        return Optional.ofNullable(signature.omittedBy());
    }

    /**
     * The member of {@code struct arccheck_adapter} that makes the whole call, if there is one that takes just the operands
     * and returns the result. The driver's call and an exported test's are then written from this entry.
     */
    public Optional<String> member() {
        return Optional.ofNullable(signature.member());
    }

    public List<Operand> signature() {
        return signature.operands();
    }

    /** The kind of the operand at this position. */
    public Operand operand(int position) {
        return operands[Math.min(position, operands.length - 1)];
    }

    /** The lowest level that says what the operation gives. */
    public Level level() {
        return signature.level();
    }

    /** Whether {@code xN} may follow. */
    public boolean repeats() {
        return signature.repeats();
    }

    public Answer answer() {
        return signature.answer();
    }

    /** Whether the operation has a result, so that {@code =>} may follow. */
    public boolean answers() {
        return answer() != Answer.NONE;
    }

    /** The rule that a wrong result breaks. */
    public Rule resultRule() {
        return signature.resultRule();
    }

    /** The operations that clang's document defines this one by. Each takes this one's last operand. */
    public List<Op> parts() {
        return signature.parts();
    }

    /** Whether the operation may change its thread's pools. */
    public boolean usesPools() {
        return Footprint.of(this).usesPools();
    }

    /** Whether its first operand must have the trait {@code ivars}. */
    public boolean needsIvars() {
        return Footprint.of(this).cells().equals(Optional.of(Cell.Kind.IVAR));
    }

    /** Whether it is a property's getter or setter. */
    public boolean accessesProperty() {
        return needsIvars() && signature().contains(POLICY);
    }

    /** Whether this is the callee's half of the return-value handshake. */
    public boolean returns() {
        return Footprint.of(this).handsOff();
    }

    /** Whether this is the caller's half of the return-value handshake. */
    public boolean accepts() {
        return Footprint.of(this).accepts();
    }

    @Override
    public String toString() {
        return Words.of(this);
    }
}
