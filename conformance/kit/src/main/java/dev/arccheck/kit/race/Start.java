package dev.arccheck.kit.race;

import java.util.List;

/**
 * A boundary for threads to start on.
 *
 * @param traits of the class of {@code a}
 * @param setUp further steps. A name that they make is not made in the usual way.
 * @param crossings the acts that cross the boundary. A start with none is left to a run with time to spare.
 */
record Start(String traits, Count count, String setUp, List<Act> crossings) {
    static Start at(Count count, Act... crossings) {
        return new Start("", count, "", List.of(crossings));
    }

    static Start after(String setUp, Act... crossings) {
        return new Start("", Count.FEWEST, setUp, List.of(crossings));
    }

    Start as(String otherTraits) {
        return new Start(otherTraits, count, setUp, crossings);
    }
}
