package dev.arccheck.kit.internal.execute.explorer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the probes when thread 0's accesses matter, which is seldom. Each probe of a set-up or a clean-up asks, so the usual
 * answer takes no look-up of the thread.
 */
final class AfterJoin {
    private record Following(Thread thread, Scheduler scheduler) {}

    /** One for each explorer in this JVM that is in such a call. It is replaced and never changed. */
    private static volatile Following[] following = {};

    private AfterJoin() {}

    static @Nullable Scheduler scheduler() {
        for (Following one : following) {
            if (one.thread().equals(Thread.currentThread())) {
                return one.scheduler();
            }
        }
        return null;
    }

    /** The calling thread's accesses go to this scheduler's order checker from now on, or to none. */
    static void follow(@Nullable Scheduler scheduler) {
        if ((scheduler == null) != (scheduler() == null)) {
            synchronized (AfterJoin.class) {
                Thread self = Thread.currentThread();
                List<Following> next = new ArrayList<>(Arrays.asList(following));
                next.removeIf(one -> one.thread().equals(self));
                if (scheduler != null) {
                    next.add(new Following(self, scheduler));
                }
                following = next.toArray(new Following[0]);
            }
        }
    }
}
