package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Op;
import java.util.List;
import java.util.function.Consumer;

/** One thing that a generated trace does, in one step or a few. Few of these are plain: defects sit at the edges. */
enum Move {
    ALLOC(Theme.BASICS, Op.ALLOC, 6, TraceBuilder::alloc),
    RETAIN(Theme.BASICS, Op.RETAIN, 3, CountMoves::retain),
    RELEASE(Theme.BASICS, Op.RELEASE, 3, CountMoves::release),
    RELEASE_ALL(Theme.BASICS, Op.RELEASE, 3, CountMoves::releaseAll),

    TO_BOUNDARY(Theme.COUNTS, Op.RETAIN, 8, CountMoves::toBoundary),
    ASK(Theme.COUNTS, Op.RETAIN_COUNT, 5, CountMoves::ask),
    ASK_DEAD(Theme.COUNTS, List.of(Op.RETAIN_IF_LIVE, Op.SURPLUS_RELEASE), 6, CountMoves::askDead),

    PRESET(Theme.COUNTS, Op.PRESET_COUNT, 2, CountMoves::preset),

    STORE_WEAK(Theme.WEAK, Op.STORE_WEAK, 10, WeakMoves::store),
    LOAD_WEAK(Theme.WEAK, Op.LOAD_WEAK_RETAINED, 6, WeakMoves::load),
    COPY_WEAK(Theme.WEAK, Op.INIT_WEAK, 4, WeakMoves::copy),
    DESTROY_WEAK(Theme.WEAK, Op.DESTROY_WEAK, 2, WeakMoves::destroy),
    MANY_SLOTS(Theme.WEAK_TABLES, Op.INIT_WEAK, 3, WeakMoves::manySlots),
    MANY_REFERENTS(Theme.WEAK_TABLES, Op.INIT_WEAK, 2, WeakMoves::manyReferents),
    THIN_OUT(Theme.WEAK_TABLES, Op.DESTROY_WEAK, 3, WeakMoves::thinOut),

    PUSH(Theme.POOLS, Op.PUSH, 4, PoolMoves::push),
    POP(Theme.POOLS, Op.POP, 4, PoolMoves::pop),
    AUTORELEASE(Theme.POOLS, Op.AUTORELEASE, 9, PoolMoves::autorelease),
    FILL_PAGE(Theme.POOLS, Op.AUTORELEASE, 2, PoolMoves::fillPage),
    RETURN(Theme.RETURNS, Op.AUTORELEASE_RETURN_VALUE, 7, PoolMoves::returnValue),
    ACCEPT_POOLED(Theme.RETURNS, Op.RETAIN_AUTORELEASED_RETURN_VALUE, 2, PoolMoves::acceptPooled),

    VARIABLE(Theme.VARIABLES, Op.LOAD_STRONG, 5, OwnerMoves::variable),
    IVAR(Theme.VARIABLES, Op.SET_IVAR, 6, OwnerMoves::ivar),
    ASSOCIATE(Theme.ASSOCIATIONS, Op.SET_ASSOCIATED, 10, OwnerMoves::associate),
    READ_ASSOCIATION(Theme.ASSOCIATIONS, Op.GET_ASSOCIATED, 6, OwnerMoves::readAssociation),
    MANY_ASSOCIATIONS(Theme.ASSOCIATIONS, Op.SET_ASSOCIATED, 1, OwnerMoves::manyAssociations),

    SET_PROPERTY(Theme.PROPERTIES, Op.SET_PROPERTY, 8, PropertyMoves::set),
    GET_PROPERTY(Theme.PROPERTIES, Op.GET_PROPERTY, 5, PropertyMoves::get),
    STRUCT(Theme.PROPERTIES, Op.SET_STRUCT, 2, PropertyMoves::struct),

    NEW_BLOCK(Theme.BLOCKS, Op.STACK_BLOCK, 6, BlockMoves::newBlock),
    SHARED_VARIABLE(Theme.BLOCKS, Op.BYREF, 3, BlockMoves::sharedVariable),
    USE_BLOCK(Theme.BLOCKS, Op.BLOCK_COPY, 6, BlockMoves::use),

    ALLOC_WITH_TRAITS(Theme.CLASSES, Op.ALLOC, 6, ObjectMoves::unusual),
    SET_CLASS(Theme.CLASSES, Op.SET_CLASS, 4, ObjectMoves::setClass),
    INITIALIZE(Theme.CLASSES, Op.ALLOC, 1, ReentryMoves::initialize),
    IMMORTAL(Theme.IMMORTALS, Op.ALLOC, 4, ObjectMoves::immortal),

    DEALLOC_WITH_STEPS(Theme.REENTRY, Op.RELEASE, 8, ReentryMoves::deallocWithSteps),
    MISUSE(Theme.MISUSE, Op.RELEASE, 2, ReentryMoves::misuse);

    final Theme theme;
    final int weight;

    @SuppressWarnings("ImmutableEnumChecker") // made by List.of
    private final List<Op> needsOneOf;

    @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
    private final Consumer<TraceBuilder> play;

    Move(Theme theme, Op needs, int weight, Consumer<TraceBuilder> play) {
        this(theme, List.of(needs), weight, play);
    }

    Move(Theme theme, List<Op> needsOneOf, int weight, Consumer<TraceBuilder> play) {
        this.theme = theme;
        this.needsOneOf = needsOneOf;
        this.weight = weight;
        this.play = play;
    }

    boolean suits(Descriptor target) {
        return needsOneOf.stream().anyMatch(target::supports)
                && (theme != Theme.MISUSE || target.level().includes(Level.OBJC4));
    }

    /** Whether it makes sense inside a callback. */
    boolean nests() {
        return switch (this) {
            case PRESET,
                    MANY_REFERENTS,
                    THIN_OUT,
                    MANY_ASSOCIATIONS,
                    INITIALIZE,
                    IMMORTAL,
                    DEALLOC_WITH_STEPS,
                    MISUSE,
                    NEW_BLOCK,
                    SHARED_VARIABLE -> false;
            default -> true;
        };
    }

    void play(TraceBuilder trace) {
        play.accept(trace);
    }
}
