package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.kit.internal.execute.Schedule;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the threads of one run are chosen. At most one of the first three is given.
 *
 * @param departures those of the complete search
 * @param serialOrder each of these threads runs to its end in turn, and gives way to none even to wait
 * @param strategy makes one afresh for each try of the run
 * @param relaxations those to make, or null if it need not even be known which could be
 */
record Plan(
        List<Departure> departures,
        List<Integer> serialOrder,
        @Nullable Supplier<Strategy> strategy,
        @Nullable List<Relaxation> relaxations) {
    static Plan of(List<Departure> departures) {
        return new Plan(List.copyOf(departures), List.of(), null, null);
    }

    static Plan of(Supplier<Strategy> strategy) {
        return new Plan(List.of(), List.of(), strategy, null);
    }

    static Plan of(Schedule saved) {
        return of(() -> new SavedStrategy(saved)).relaxedBy(saved.relaxations().isEmpty() ? null : saved.relaxations());
    }

    Plan relaxedBy(@Nullable List<Relaxation> others) {
        return new Plan(departures, serialOrder, strategy, others);
    }

    static Plan inTurn(List<Integer> order) {
        return new Plan(List.of(), order, null, null);
    }
}
