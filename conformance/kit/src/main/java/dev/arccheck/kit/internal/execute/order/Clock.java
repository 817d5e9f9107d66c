package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.trace.Limits;

/**
 * A vector clock: for each thread, the time up to which its accesses are known to have happened. It has a second time for
 * the thread's writes alone, which is all that a store-store fence and a load-load fence pass on.
 */
final class Clock {
    private static final int THREADS = Limits.THREADS + 1;

    private final int[] times = new int[2 * THREADS];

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
