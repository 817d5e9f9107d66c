package dev.arccheck.kit.internal.generate.race;

import static dev.arccheck.kit.internal.generate.race.ThreadAction.ASSOCIATE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.ASSOCIATE_OTHER_KEY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.ASSOCIATE_ROUND_TRIP;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.BORROW_IN_POOL;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.CLEAR_PROPERTY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.CLEAR_STRUCT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.COPY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.COPY_BLOCK;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.COPY_INTO_PROPERTY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.COPY_INTO_PROPERTY_OPTIMIZED;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.DISSOCIATE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.DRAIN;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.GET_ASSOCIATED;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.GET_PROPERTY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.GET_STRUCT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.HAND_OFF;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.KEEP_PACKED;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LEAVE_TO_THREAD_EXIT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LOAD;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LOAD_BLOCK;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LOAD_IN_POOL;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LOAD_IVAR;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.MAKE_RAW;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.MOVE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.READ_COUNT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.REGISTER;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_ALL;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_AND_REUSE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_BLOCK;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_BURST;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_OTHER_BLOCK;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_OWNER;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.REMOVE_ALL;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RETAIN;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RETAIN_BURST;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.SET_PROPERTY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.SET_STRUCT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_CROSSING;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_IVAR;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_NIL;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_OTHER;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_ROUND_TRIP;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_SAME;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.TRY_RETAIN;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.UNREGISTER;

import java.util.List;

/** A piece of a runtime's state: the actions that conflict over it, and its boundaries. */
record SharedState(List<ThreadAction> actions, List<StartState> starts) {
    private static final SharedState COUNT_WORD = new SharedState(
            List.of(
                    RELEASE,
                    RETAIN,
                    LOAD,
                    READ_COUNT,
                    RETAIN_BURST,
                    RELEASE_BURST,
                    MAKE_RAW,
                    KEEP_PACKED,
                    REGISTER,
                    ASSOCIATE,
                    TRY_RETAIN,
                    RELEASE_ALL),
            List.of(
                    StartState.at(StartCount.FEWEST, RELEASE),
                    StartState.at(StartCount.EMPTY, RELEASE, MAKE_RAW),
                    StartState.at(StartCount.FULL, RETAIN, LOAD, MAKE_RAW),
                    StartState.at(StartCount.SPENT, RELEASE),
                    StartState.at(StartCount.FEWEST, RELEASE).as("raw"),
                    StartState.at(StartCount.FEWEST, RELEASE).as("custom"),
                    StartState.at(StartCount.EMPTY_WITH_MORE),
                    StartState.at(StartCount.FULL_AGAIN),
                    StartState.at(StartCount.NEARLY_EMPTY),
                    StartState.at(StartCount.NEARLY_FULL),
                    StartState.at(StartCount.FULL).as("custom"),
                    StartState.at(StartCount.EMPTY).as("custom")));

    private static final SharedState WEAK_SLOT = new SharedState(
            List.of(
                    STORE_OTHER,
                    LOAD,
                    RELEASE,
                    STORE_CROSSING,
                    STORE_NIL,
                    STORE_SAME,
                    COPY,
                    MOVE,
                    REGISTER,
                    UNREGISTER,
                    RELEASE_AND_REUSE,
                    STORE_ROUND_TRIP),
            List.of(
                    StartState.at(StartCount.FEWEST, STORE_OTHER, COPY, MOVE, LOAD),
                    StartState.after("allocBeside b a", STORE_OTHER),
                    StartState.after("initWeak w nil", STORE_OTHER),
                    StartState.after("initWeak w a; initWeak x a; initWeak y a; initWeak z a", REGISTER),
                    StartState.after("onDealloc a { loadWeakRetained w }", RELEASE),
                    StartState.after("initWeak w a; initWeak x a; repeat 3 i { initWeak y[i] a }"),
                    StartState.at(StartCount.FEWEST).as("raw"),
                    StartState.at(StartCount.FEWEST).as("custom"),
                    StartState.at(StartCount.FULL)));

    private static final SharedState POOLS = new SharedState(
            List.of(DRAIN, LOAD_IN_POOL, BORROW_IN_POOL, HAND_OFF, LEAVE_TO_THREAD_EXIT, RELEASE),
            List.of(
                    StartState.at(StartCount.FEWEST, DRAIN),
                    StartState.at(StartCount.EMPTY),
                    StartState.at(StartCount.FULL),
                    StartState.at(StartCount.FEWEST).as("custom")));

    private static final SharedState ASSOCIATIONS = new SharedState(
            List.of(ASSOCIATE, GET_ASSOCIATED, ASSOCIATE_OTHER_KEY, DISSOCIATE, REMOVE_ALL, ASSOCIATE_ROUND_TRIP),
            List.of(
                    StartState.at(StartCount.FEWEST, ASSOCIATE),
                    StartState.after("alloc c; setAssociated a k c retain; release c", ASSOCIATE, GET_ASSOCIATED),
                    StartState.after("alloc c; setAssociated a k c copy; release c"),
                    StartState.at(StartCount.FEWEST).as("raw")));

    private static final SharedState IVARS = new SharedState(
            List.of(LOAD_IVAR, RELEASE, STORE_IVAR, RELEASE_OWNER, LOAD),
            List.of(
                    StartState.after("setIvar o weak a", RELEASE, STORE_IVAR),
                    StartState.after("initWeak w a; setIvar o strong a; release a", RELEASE_OWNER)));

    /** A +initialize that publishes an instance of its own unfinished class, and one that does nothing. */
    private static final SharedState INITIALIZE = new SharedState(
            List.of(REGISTER, LOAD, RETAIN, STORE_CROSSING),
            List.of(
                    StartState.after("initWeak w nil; onInitialize a { storeWeak w a; loadWeakRetained w }", REGISTER)
                            .as("uninitialized"),
                    StartState.after("initWeak w nil", REGISTER).as("uninitialized")));

    private static final SharedState PROPERTY = new SharedState(
            List.of(GET_PROPERTY, SET_PROPERTY, CLEAR_PROPERTY, COPY_INTO_PROPERTY, COPY_INTO_PROPERTY_OPTIMIZED),
            List.of(StartState.after("setProperty o a retain; release a", GET_PROPERTY, SET_PROPERTY, CLEAR_PROPERTY)));

    private static final SharedState STRUCT = new SharedState(
            List.of(GET_STRUCT, SET_STRUCT, CLEAR_STRUCT), List.of(StartState.after("setStruct s a", SET_STRUCT)));

    /** A block on the heap, and another that shares a {@code __block} variable with it. */
    private static final SharedState BLOCK = new SharedState(
            List.of(RELEASE_BLOCK, COPY_BLOCK, RELEASE_OTHER_BLOCK, LOAD_BLOCK),
            List.of(
                    StartState.after(
                            "byref r; stackBlock c r; stackBlock d r; blockCopy c; blockCopy d; release r",
                            RELEASE_BLOCK),
                    StartState.after(
                            "stackBlock c a; blockCopy c; blockCopy c; release a", RELEASE_BLOCK, COPY_BLOCK)));

    static final List<SharedState> ALL =
            List.of(COUNT_WORD, WEAK_SLOT, POOLS, ASSOCIATIONS, IVARS, INITIALIZE, PROPERTY, STRUCT, BLOCK);
}
