package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.trace.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Who has waited for whom. A thread that spins until another writes a location means that to order the two, as a lock or
 * a once-flag does. No thread waits for the flags and lazily built tables that real runtimes race on.
 */
final class Waits {
    private final @Nullable Location[] lastRead = new Location[Limits.THREADS + 1];
    private final @Nullable Location[] awaited = new Location[Limits.THREADS + 1];

    /** For each thread, in its current call: the time of each other thread's latest write that it has waited for. */
    private final int[][] waitedUntil = new int[Limits.THREADS + 1][Limits.THREADS + 1];

    /** The location is null if the thread has only yielded, and is then taken to be the one that it read last. */
    void waits(int thread, @Nullable Location location) {
        awaited[thread] = location == null ? lastRead[thread] : location;
    }

    void access(TimedAccess access) {
        Location location = access.location();
        int thread = access.thread();
        if (access.action() != Action.WRITE) {
            lastRead[thread] = location;
            if (location.equals(awaited[thread]) && location.writtenAt != null) {
                waitedUntil[thread] = location.writtenAt.clone();
            }
        }
        if (access.action() != Action.READ) {
            location.writtenAt = location.writtenAt == null ? new int[Limits.THREADS + 1] : location.writtenAt;
            location.writtenAt[thread] = access.time();
        }
    }

    void event(int thread) {
        lastRead[thread] = null;
        awaited[thread] = null;
        Arrays.fill(waitedUntil[thread], 0);
    }

    /** Whether the thread has waited for something that the earlier access's thread did after that access. */
    boolean hasWaitedFor(int thread, TimedAccess earlier) {
        return waitedUntil[thread][earlier.thread()] > earlier.time();
    }
}
