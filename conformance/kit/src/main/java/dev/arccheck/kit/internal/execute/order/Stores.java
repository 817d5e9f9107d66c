package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest atomic stores to one location, in the order in which they were made, and who has seen each. A load may read
 * an older one only if it is not bound to see any that came later.
 */
final class Stores {
    static final class Store {
        /** It is null for the value that was there at first. */
        final @Nullable TimedAccess write;

        /** What a load that reads this with acquire order is ordered after. */
        final @Nullable Clock released;

        /** The value that it replaced, as the scheduler gave it. */
        final @Nullable Object replaced;

        /** When each thread first read it, or 0. */
        private final int[] readAt = new int[Limits.THREADS + 1];

        /** When it was first written or read with sequential consistency, or 0. */
        private int sequentialAt;

        private Store(@Nullable TimedAccess write, @Nullable Clock released, @Nullable Object replaced) {
            this.write = write;
            this.released = released;
            this.replaced = replaced;
        }

        void readBy(int thread, int time, Order order) {
            readAt[thread] = readAt[thread] == 0 ? time : readAt[thread];
            sequentialAt = sequentialAt == 0 && order.isSequential() ? time : sequentialAt;
        }

        /**
         * Coherence binds a load to a store that happens before it, or that a load which does has read. The one order of
         * sequentially consistent accesses and fences, which here is the order in which they ran, binds it further
         * (C++20, atomics.order, paragraph 4).
         *
         * @param fences what has come before any full fence so far
         */
        boolean mustBeSeen(Clock now, Order order, Clock fences) {
            TimedAccess made = requireNonNull(write);
            Clock behind = order.isSequential() ? fences : now;
            boolean isBound = now.coversWrite(made.thread(), made.time())
                    || behind.isBehindFence(made.thread(), made.time())
                    || (sequentialAt != 0 && (order.isSequential() || sequentialAt <= now.lastFence()));
            for (int thread = 0; thread < readAt.length; thread++) {
                isBound |= readAt[thread] != 0
                        && (now.covers(thread, readAt[thread]) || behind.isBehindFence(thread, readAt[thread]));
            }
            return isBound;
        }
    }

    private final List<Store> latestLast = new ArrayList<>();

    Stores(@Nullable Clock released) {
        latestLast.add(new Store(null, released == null ? null : released.copy(), null));
    }

    void add(TimedAccess write, @Nullable Clock released, @Nullable Object replaced) {
        Store store = new Store(write, released == null ? null : released.copy(), replaced);
        store.sequentialAt = write.order().isSequential() ? write.time() : 0;
        latestLast.add(store);
        if (latestLast.size() > Relaxation.FURTHEST_BACK + 1) {
            latestLast.remove(0);
        }
    }

    /** The latest is 0 back. */
    Store back(int stores) {
        return latestLast.get(latestLast.size() - 1 - stores);
    }

    /** How many of the latest a load can skip. */
    int mostToSkip(Predicate<Store> mustBeSeen) {
        int skipped = 0;
        while (skipped < latestLast.size() - 1 && !mustBeSeen.test(back(skipped))) {
            skipped++;
        }
        return skipped;
    }
}
