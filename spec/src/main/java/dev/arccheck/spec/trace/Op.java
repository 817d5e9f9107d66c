package dev.arccheck.spec.trace;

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

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a trace. Parser, printer and shrinker work from the signatures here; whatever gives an operation
 * its meaning is a switch with no default, so the compiler lists the places where a new one belongs.
 */
public enum Op {
    ALLOC(null, NEW_OBJECT, TRAITS),
    ALLOC_BESIDE(Capability.PLACEMENT, NEW_OBJECT, OBJECT),
    TAGGED(Capability.TAGGED, NEW_OBJECT),
    LITERAL(Capability.IMMORTALS, NEW_OBJECT),
    CLASS_OBJECT(Capability.IMMORTALS, NEW_OBJECT),
    SET_CLASS(Capability.CLASS_CHANGES, OBJECT, TRAITS),

    RETAIN(null, VALUE),
    RELEASE(null, VALUE),
    TRY_RETAIN(Capability.COUNTS, OBJECT),
    RETAIN_COUNT(Capability.COUNTS, OBJECT),
    IS_DEALLOCATING(Capability.COUNTS, OBJECT),
    PRESET_COUNT(Capability.PRESETS, OBJECT, COUNT),
    PRESET_COUNT_FROM_ABOVE(Capability.PRESETS, OBJECT, COUNT),

    INIT_WEAK(Capability.WEAK, SLOT, VALUE),
    STORE_WEAK(Capability.WEAK, SLOT, VALUE),
    INIT_WEAK_OR_NIL(Capability.WEAK_OR_NIL, SLOT, VALUE),
    STORE_WEAK_OR_NIL(Capability.WEAK_OR_NIL, SLOT, VALUE),
    LOAD_WEAK_RETAINED(Capability.WEAK, SLOT),
    LOAD_WEAK(Capability.AUTORELEASED_LOADS, SLOT),
    COPY_WEAK(Capability.WEAK, SLOT, SLOT),
    MOVE_WEAK(Capability.WEAK, SLOT, SLOT),
    DESTROY_WEAK(Capability.WEAK, SLOT),
    PEEK_WEAK(Capability.RAW_SLOTS, SLOT),
    OVERWRITE_WEAK(Capability.RAW_SLOTS, SLOT, VALUE),

    PUSH(Capability.POOLS, POOL),
    POP(Capability.POOLS, POOL),
    AUTORELEASE(Capability.POOLS, VALUE),
    RETAIN_AUTORELEASE(Capability.POOLS, VALUE),
    EXIT_THREAD(Capability.THREAD_EXIT),

    AUTORELEASE_RETURN_VALUE(Capability.RETURN_VALUES, VALUE),
    RETAIN_AUTORELEASE_RETURN_VALUE(Capability.RETURN_VALUES, VALUE),
    RETAIN_AUTORELEASED_RETURN_VALUE(Capability.RETURN_VALUES, VALUE),
    UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE(Capability.UNSAFE_CLAIMS, VALUE),

    STORE_STRONG(Capability.STRONG_VARIABLES, VARIABLE, VALUE),
    LOAD_STRONG(Capability.STRONG_VARIABLES, VARIABLE),
    SET_IVAR(Capability.IVARS, OBJECT, IVAR, VALUE),
    GET_IVAR(Capability.IVARS, OBJECT, IVAR),

    SET_ASSOCIATED(Capability.ASSOCIATIONS, OBJECT, KEY, VALUE, POLICY),
    GET_ASSOCIATED(Capability.ASSOCIATIONS, OBJECT, KEY),
    REMOVE_ASSOCIATED(Capability.ASSOCIATIONS, VALUE),

    /** Written {@code expect live a} or {@code expect dead a}. The runner answers it from the deallocs it has seen. */
    EXPECT(null, OBJECT);

    private final @Nullable Capability capability;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<Operand> signature;

    Op(@Nullable Capability capability, Operand... signature) {
        this.capability = capability;
        this.signature = List.of(signature);
    }

    /** What a target needs for this operation, beyond the core. */
    public Optional<Capability> capability() {
        return Optional.ofNullable(capability);
    }

    public List<Operand> signature() {
        return signature;
    }

    /** The kind of the operand at this position. */
    public Operand operand(int position) {
        return signature.get(Math.min(position, signature.size() - 1));
    }

    /** The lowest level that says what the operation gives. */
    public Level level() {
        return switch (this) {
            case TRY_RETAIN, RETAIN_COUNT, IS_DEALLOCATING, PEEK_WEAK, OVERWRITE_WEAK -> Level.OBJC4;
            default -> Level.ARC;
        };
    }

    /** Whether {@code xN} may follow. */
    public boolean repeats() {
        return switch (this) {
            case RETAIN, RELEASE, TRY_RETAIN, LOAD_WEAK_RETAINED, LOAD_WEAK, AUTORELEASE, RETAIN_AUTORELEASE -> true;
            default -> false;
        };
    }

    /** The kinds of result. */
    public enum Answer {
        NONE,
        /** An object or nil. */
        VALUE,
        NUMBER,
        TRUTH,
        /** {@link Words#PLACEHOLDER} or {@link Words#TOKEN}. */
        TOKEN,
        /** {@link Words#LIVE} or {@link Words#DEAD}. */
        LIFE
    }

    /** Whether the operation has a result, so that {@code =>} may follow. */
    public boolean answers() {
        return answer() != Answer.NONE;
    }

    public Answer answer() {
        return switch (this) {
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
                    OVERWRITE_WEAK,
                    POP,
                    EXIT_THREAD,
                    STORE_STRONG,
                    SET_IVAR,
                    SET_ASSOCIATED,
                    REMOVE_ASSOCIATED -> Answer.NONE;
            case RETAIN,
                    INIT_WEAK,
                    STORE_WEAK,
                    INIT_WEAK_OR_NIL,
                    STORE_WEAK_OR_NIL,
                    LOAD_WEAK_RETAINED,
                    LOAD_WEAK,
                    PEEK_WEAK,
                    AUTORELEASE,
                    RETAIN_AUTORELEASE,
                    AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASE_RETURN_VALUE,
                    RETAIN_AUTORELEASED_RETURN_VALUE,
                    UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE,
                    LOAD_STRONG,
                    GET_IVAR,
                    GET_ASSOCIATED -> Answer.VALUE;
            case RETAIN_COUNT -> Answer.NUMBER;
            case TRY_RETAIN, IS_DEALLOCATING -> Answer.TRUTH;
            case PUSH -> Answer.TOKEN;
            case EXPECT -> Answer.LIFE;
        };
    }

    /** Whether the operation may change its thread's pools. */
    public boolean usesPools() {
        return returns()
                || accepts()
                || switch (this) {
                    case PUSH, POP, EXIT_THREAD, AUTORELEASE, RETAIN_AUTORELEASE, LOAD_WEAK, GET_ASSOCIATED -> true;
                    default -> false;
                };
    }

    /** Whether this is the callee's half of the return-value handshake. */
    public boolean returns() {
        return this == AUTORELEASE_RETURN_VALUE || this == RETAIN_AUTORELEASE_RETURN_VALUE;
    }

    /** Whether this is the caller's half of the return-value handshake. */
    public boolean accepts() {
        return this == RETAIN_AUTORELEASED_RETURN_VALUE || this == UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE;
    }

    @Override
    public String toString() {
        return Words.of(this);
    }
}
