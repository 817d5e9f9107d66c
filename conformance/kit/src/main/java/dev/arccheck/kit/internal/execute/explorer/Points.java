package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.Schedule.Point;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the points of one run for a strategy, and keeps the schedule that it makes of them. */
final class Points {
    final Strategy strategy;

    private final int[] calls = new int[Limits.THREADS + 1];
    private final List<Map<String, Integer>> visits = Stream.<Map<String, Integer>>generate(HashMap::new)
            .limit(Limits.THREADS + 1)
            .toList();
    private final List<Schedule.Departure> taken = new ArrayList<>();

    Points(Strategy strategy) {
        this.strategy = strategy;
    }

    /** To stop a thread before its first call is only to start with another. */
    boolean hasBegun(int thread) {
        return calls[thread] > 0;
    }

    void beginCall(int thread) {
        calls[thread]++;
        visits.get(thread).clear();
    }

    /** The departure that the strategy wants here, if any. */
    Optional<Schedule.Departure> offer(int thread, String place, int candidates) {
        Point point = new Point(thread, calls[thread], place, visits.get(thread).merge(place, 1, Integer::sum));
        int next = candidates == 0 ? 0 : strategy.choose(point, candidates);
        return next == 0 ? Optional.empty() : Optional.of(new Schedule.Departure(point, next));
    }

    /** Returns the thread to run. */
    int take(Schedule.Departure departure) {
        taken.add(departure);
        return departure.next();
    }

    Schedule schedule() {
        return Schedule.of(taken);
    }
}
