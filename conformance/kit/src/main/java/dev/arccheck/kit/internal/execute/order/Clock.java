package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.trace.Limits;

/**
 * A vector clock: for each thread, the time up to which its accesses are known to have happened. It has a second time for
 * the thread's writes alone, which is all that a store-store fence and a load-load fence pass on.
 *
 * <p>Full fences are in one order, so what came before an earlier one is visible after a later one, though it need not
 * happen before. A third time says how far that reaches, and a last one when the latest such fence was.
 */
final class Clock {
    private static final int THREADS = Limits.THREADS + 1;

    private static final int LAST_FENCE = 3 * THREADS;

    private final int[] times = new int[LAST_FENCE + 1];

    void advance(int thread, int time) {
        times[thread] = time;
        times[THREADS + thread] = time;
    }

    boolean covers(int thread, int time) {
        return times[thread] >= time;
    }

    boolean coversWrite(int thread, int time) {
        return times[THREADS + thread] >= time;
    }

    boolean isBehindFence(int thread, int time) {
        return times[2 * THREADS + thread] >= time;
    }

    int lastFence() {
        return times[LAST_FENCE];
    }

    /** Its thread has a full fence. The other clock gathers what has come before each. */
    void fence(Clock fences, int time) {
        for (int thread = 0; thread < THREADS; thread++) {
            int behind = 2 * THREADS + thread;
            fences.times[behind] = Math.max(fences.times[behind], times[THREADS + thread]);
            times[behind] = fences.times[behind];
        }
        times[LAST_FENCE] = time;
    }

    Clock copy() {
        Clock copy = new Clock();
        copy.join(this);
        return copy;
    }

    void join(Clock other) {
        joinFrom(0, other);
    }

    void joinWrites(Clock other) {
        joinFrom(THREADS, other);
    }

    private void joinFrom(int first, Clock other) {
        for (int i = first; i < times.length; i++) {
            times[i] = Math.max(times[i], other.times[i]);
        }
    }
}
