package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.Schedule.Point;
import dev.arccheck.spec.trace.Limits;
import java.util.List;

/**
 * Follows a schedule. A shrunk trace or a changed runtime may take another path than the schedule's. A departure that is
 * missed is then made after its call, and a thread that has got ahead gives way to the one whose departure is due first.
 */
final class SavedStrategy implements Strategy {
    private final List<Schedule.Departure> departures;

    /** Where each thread's next departure is. */
    private final int[] cursor = new int[Limits.THREADS + 1];

    SavedStrategy(Schedule schedule) {
        departures = schedule.departures();
        for (int thread = 0; thread < cursor.length; thread++) {
            cursor[thread] = -1;
            advance(thread);
        }
    }

    private void advance(int thread) {
        do {
            cursor[thread]++;
        } while (cursor[thread] < departures.size()
                && departures.get(cursor[thread]).at().thread() != thread);
    }

    private static boolean hasReached(Point due, Point point) {
        return point.place().equals(Schedule.END)
                || due.call() < point.call()
                || (due.call() == point.call() && (point.isBetweenCalls() || due.equals(point)));
    }

    @Override
    public int choose(Point point, int candidates) {
        int self = point.thread();
        int reached = -1;
        for (;
                cursor[self] < departures.size()
                        && hasReached(departures.get(cursor[self]).at(), point);
                advance(self)) {
            reached = cursor[self];
        }
        if (reached < 0) {
            return 0;
        }
        int next = departures.get(reached).next();
        for (int other = 1; other < cursor.length; other++) {
            if ((candidates & 1 << other) != 0 && cursor[other] < reached) {
                next = other;
                reached = cursor[other];
            }
        }
        return (candidates & 1 << next) != 0 ? next : 0;
    }
}
