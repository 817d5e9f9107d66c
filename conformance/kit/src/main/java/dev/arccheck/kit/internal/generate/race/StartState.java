package dev.arccheck.kit.internal.generate.race;

import java.util.List;

/**
 * A boundary for threads to start on.
 *
 * @param traits of the class of {@code a}
 * @param setUp further steps. A name that they make is not made in the usual way.
 * @param crossings the actions that cross the boundary. A start with none is left to a run with time to spare.
 */
record StartState(String traits, StartCount count, String setUp, List<ThreadAction> crossings) {
    static StartState at(StartCount count, ThreadAction... crossings) {
        return new StartState("", count, "", List.of(crossings));
    }

    static StartState after(String setUp, ThreadAction... crossings) {
        return new StartState("", StartCount.FEWEST, setUp, List.of(crossings));
    }

    StartState as(String otherTraits) {
        return new StartState(otherTraits, count, setUp, crossings);
    }
}
