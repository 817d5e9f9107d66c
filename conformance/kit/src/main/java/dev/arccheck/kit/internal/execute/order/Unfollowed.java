package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.trace.Limits;
import java.util.Arrays;

/** What a native runtime has done that may order its threads unseen: assembly, or a call of code that is not instrumented. */
final class Unfollowed {
    private final int[] last = new int[Limits.THREADS + 1];
    private final int[] lastAtomicWrite = new int[Limits.THREADS + 1];

    void note(int thread, int time) {
        last[thread] = time;
    }

    void access(TimedAccess access) {
        if (access.action() != Action.READ && access.order() != Order.PLAIN) {
            lastAtomicWrite[access.thread()] = access.time();
        }
    }

    boolean mayOrder(int from, int time, int to) {
        return last[from] > time || last[to] > time;
    }

    boolean anySince(int time) {
        return Arrays.stream(last).anyMatch(latest -> latest > time);
    }

    /** If not, the thread keeps its orders in code that is not instrumented. */
    boolean hasShownOrderSince(int thread, int time) {
        return lastAtomicWrite[thread] > time;
    }
}
