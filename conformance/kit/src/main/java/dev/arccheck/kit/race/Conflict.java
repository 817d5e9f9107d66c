package dev.arccheck.kit.race;

import static dev.arccheck.kit.race.Act.ASSOCIATE;
import static dev.arccheck.kit.race.Act.ASSOCIATE_OTHER_KEY;
import static dev.arccheck.kit.race.Act.ASSOCIATE_ROUND_TRIP;
import static dev.arccheck.kit.race.Act.BORROW_IN_POOL;
import static dev.arccheck.kit.race.Act.COPY;
import static dev.arccheck.kit.race.Act.DISSOCIATE;
import static dev.arccheck.kit.race.Act.DRAIN;
import static dev.arccheck.kit.race.Act.GET_ASSOCIATED;
import static dev.arccheck.kit.race.Act.HAND_OFF;
import static dev.arccheck.kit.race.Act.KEEP_PACKED;
import static dev.arccheck.kit.race.Act.LEAVE_TO_THREAD_EXIT;
import static dev.arccheck.kit.race.Act.LOAD;
import static dev.arccheck.kit.race.Act.LOAD_IN_POOL;
import static dev.arccheck.kit.race.Act.LOAD_IVAR;
import static dev.arccheck.kit.race.Act.MAKE_RAW;
import static dev.arccheck.kit.race.Act.MOVE;
import static dev.arccheck.kit.race.Act.READ_COUNT;
import static dev.arccheck.kit.race.Act.REGISTER;
import static dev.arccheck.kit.race.Act.RELEASE;
import static dev.arccheck.kit.race.Act.RELEASE_AND_REUSE;
import static dev.arccheck.kit.race.Act.RELEASE_BURST;
import static dev.arccheck.kit.race.Act.RELEASE_OWNER;
import static dev.arccheck.kit.race.Act.REMOVE_ALL;
import static dev.arccheck.kit.race.Act.RETAIN;
import static dev.arccheck.kit.race.Act.RETAIN_BURST;
import static dev.arccheck.kit.race.Act.STORE_CROSSING;
import static dev.arccheck.kit.race.Act.STORE_IVAR;
import static dev.arccheck.kit.race.Act.STORE_NIL;
import static dev.arccheck.kit.race.Act.STORE_OTHER;
import static dev.arccheck.kit.race.Act.STORE_ROUND_TRIP;
import static dev.arccheck.kit.race.Act.STORE_SAME;
import static dev.arccheck.kit.race.Act.TRY_RETAIN;
import static dev.arccheck.kit.race.Act.UNREGISTER;

import java.util.List;

/** A piece of a runtime's state: the acts that conflict over it, and its boundaries. */
record Conflict(List<Act> acts, List<Start> starts) {
    private static final Conflict COUNT_WORD = new Conflict(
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
                    TRY_RETAIN),
            List.of(
                    Start.at(Count.FEWEST, RELEASE),
                    Start.at(Count.EMPTY, RELEASE, MAKE_RAW),
                    Start.at(Count.FULL, RETAIN, LOAD, MAKE_RAW),
                    Start.at(Count.SPENT, RELEASE),
                    Start.at(Count.FEWEST, RELEASE).as("raw"),
                    Start.at(Count.FEWEST, RELEASE).as("custom"),
                    Start.at(Count.EMPTY_WITH_MORE),
                    Start.at(Count.FULL_AGAIN),
                    Start.at(Count.NEARLY_EMPTY),
                    Start.at(Count.NEARLY_FULL),
                    Start.at(Count.FULL).as("custom"),
                    Start.at(Count.EMPTY).as("custom")));

    private static final Conflict WEAK_SLOT = new Conflict(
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
                    Start.at(Count.FEWEST, STORE_OTHER, COPY, MOVE, LOAD),
                    Start.after("allocBeside b a", STORE_OTHER),
                    Start.after("initWeak w nil", STORE_OTHER),
                    Start.after("initWeak w a; initWeak x a; initWeak y a; initWeak z a", REGISTER),
                    Start.after("onDealloc a { loadWeakRetained w }", RELEASE),
                    Start.after("initWeak w a; initWeak x a; repeat 3 i { initWeak y[i] a }"),
                    Start.at(Count.FEWEST).as("raw"),
                    Start.at(Count.FEWEST).as("custom"),
                    Start.at(Count.FULL)));

    private static final Conflict POOLS = new Conflict(
            List.of(DRAIN, LOAD_IN_POOL, BORROW_IN_POOL, HAND_OFF, LEAVE_TO_THREAD_EXIT, RELEASE),
            List.of(
                    Start.at(Count.FEWEST, DRAIN),
                    Start.at(Count.EMPTY),
                    Start.at(Count.FULL),
                    Start.at(Count.FEWEST).as("custom")));

    private static final Conflict ASSOCIATIONS = new Conflict(
            List.of(ASSOCIATE, GET_ASSOCIATED, ASSOCIATE_OTHER_KEY, DISSOCIATE, REMOVE_ALL, ASSOCIATE_ROUND_TRIP),
            List.of(
                    Start.at(Count.FEWEST, ASSOCIATE),
                    Start.after("alloc c; setAssociated a k c retain; release c", ASSOCIATE, GET_ASSOCIATED),
                    Start.after("alloc c; setAssociated a k c copy; release c"),
                    Start.at(Count.FEWEST).as("raw")));

    private static final Conflict IVARS = new Conflict(
            List.of(LOAD_IVAR, RELEASE, STORE_IVAR, RELEASE_OWNER, LOAD),
            List.of(
                    Start.after("setIvar o weak a", RELEASE, STORE_IVAR),
                    Start.after("initWeak w a; setIvar o strong a; release a", RELEASE_OWNER)));

    /** A +initialize that publishes an instance of its own unfinished class, and one that does nothing. */
    private static final Conflict INITIALIZE = new Conflict(
            List.of(REGISTER, LOAD, RETAIN, STORE_CROSSING),
            List.of(
                    Start.after("initWeak w nil; onInitialize a { storeWeak w a; loadWeakRetained w }", REGISTER)
                            .as("uninitialized"),
                    Start.after("initWeak w nil").as("uninitialized")));

    static final List<Conflict> ALL = List.of(COUNT_WORD, WEAK_SLOT, POOLS, ASSOCIATIONS, IVARS, INITIALIZE);
}
