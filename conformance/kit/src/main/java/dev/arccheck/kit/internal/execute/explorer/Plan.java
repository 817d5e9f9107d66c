package dev.arccheck.kit.internal.execute.explorer;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the threads of one run are chosen. At most one of these is given.
 *
 * @param departures those of the complete search
 * @param serialOrder each of these threads runs to its end in turn, and gives way to none even to wait
 * @param strategy makes one afresh for each try of the run
 */
record Plan(
        List<Departure> departures,
        List<Integer> serialOrder,
        @Nullable Supplier<Strategy> strategy) {
    static Plan of(List<Departure> departures) {
        return new Plan(List.copyOf(departures), List.of(), null);
    }

    static Plan of(Supplier<Strategy> strategy) {
        return new Plan(List.of(), List.of(), strategy);
    }

    static Plan inTurn(List<Integer> order) {
        return new Plan(List.of(), order, null);
    }
}
