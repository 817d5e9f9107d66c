package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Vector clocks by the rules of C++20, which Java's access modes follow: release sequences that read-modify-writes
 * continue, and fences. The scheduler's hand-offs add no edge.
 */
public final class HappensBefore {
    /** The index of an access that may touch any part of its object. It gets every edge that it might have. */
    public static final long ANYWHERE = -1;

    private static final class ThreadClocks {
        final Clock now = new Clock();

        /** What the thread has read without acquire order, and its next acquire fence will bring in. */
        final Clock seen = new Clock();

        /** What its fences have made its later writes release. */
        @Nullable
        Clock fenced;

        int releaseFence;
        int acquireFence;
    }

    private final ThreadClocks[] threads = new ThreadClocks[Limits.THREADS + 1];
    private final Locations locations = new Locations();

    /** The atomic accesses, if a missing edge is to be named. */
    private final @Nullable List<TimedAccess> log;

    /** What has come before any full fence. */
    final Clock fences = new Clock();

    private int time;

    HappensBefore(boolean keepsLog) {
        Arrays.setAll(threads, unused -> new ThreadClocks());
        log = keepsLog ? new ArrayList<>() : null;
    }

    /** The time of a new step of the thread. */
    int tick(int thread) {
        threads[thread].now.advance(thread, ++time);
        return time;
    }

    Clock clockOf(int thread) {
        return threads[thread].now;
    }

    Locations locations() {
        return locations;
    }

    /** A stale read is given the store that it reads. */
    TimedAccess access(
            int thread, Location location, Action action, Order order, String where, Stores.@Nullable Store stale) {
        ThreadClocks clocks = threads[thread];
        Object object = location.object;
        long index = location.index;
        tick(thread);
        if (action != Action.WRITE) {
            Clock into = order.acquires() ? clocks.now : clocks.seen;
            if (stale != null) {
                Optional.ofNullable(stale.released).ifPresent(into::join);
            } else if (index == ANYWHERE) {
                locations.of(object).forEach(any -> read(any, into));
            } else {
                read(location, into);
                read(locations.anywhereIn(object), into);
            }
        }
        if (action != Action.READ) {
            if (action == Action.WRITE && order != Order.VOLATILE && index != ANYWHERE) {
                location.released = null;
            }
            write(location, order.releases() ? clocks.now : clocks.fenced);
        }
        TimedAccess access = new TimedAccess(
                thread, time, location, action, order, order.releases() ? time : clocks.releaseFence, where);
        if (log != null && order != Order.PLAIN) {
            log.add(access);
        }
        return access;
    }

    private static void read(@Nullable Location location, Clock into) {
        if (location != null && location.released != null) {
            into.join(location.released);
        }
    }

    private static void write(Location location, @Nullable Clock released) {
        if (released != null) {
            location.released = requireNonNullElseGet(location.released, Clock::new);
            location.released.join(released);
        }
    }

    void fence(int thread, Fence fence) {
        ThreadClocks clocks = threads[thread];
        tick(thread);
        if (fence == Fence.ACQUIRE || fence == Fence.ACQ_REL || fence == Fence.FULL) {
            clocks.now.join(clocks.seen);
            clocks.acquireFence = time;
        } else if (fence == Fence.LOAD_LOAD) {
            clocks.now.joinWrites(clocks.seen);
        }
        if (fence == Fence.FULL) {
            clocks.now.fence(fences, time);
        }
        if (fence == Fence.RELEASE || fence == Fence.ACQ_REL || fence == Fence.FULL) {
            clocks.fenced = requireNonNullElseGet(clocks.fenced, Clock::new);
            clocks.fenced.join(clocks.now);
            clocks.releaseFence = time;
        } else if (fence == Fence.STORE_STORE) {
            clocks.fenced = requireNonNullElseGet(clocks.fenced, Clock::new);
            clocks.fenced.joinWrites(clocks.now);
        }
    }

    /** Of the ways from one thread at time {@code since} to another thread now, the latest of those that lack least. */
    @Nullable
    Edge nearestEdge(int from, int since, int to) {
        IdentityHashMap<Location, TimedAccess> writes = new IdentityHashMap<>();
        Edge nearest = null;
        for (TimedAccess access : requireNonNullElse(log, List.<TimedAccess>of())) {
            TimedAccess write = writes.get(access.location());
            if (access.thread() == from && access.time() >= since && access.action() != Action.READ) {
                writes.put(access.location(), access);
            } else if (access.thread() == to && access.action() != Action.WRITE && write != null) {
                Edge edge = new Edge(
                        write.described(),
                        access.described(),
                        write.published() >= since,
                        access.order().acquires() || threads[to].acquireFence > access.time());
                nearest = nearest == null || ends(edge) >= ends(nearest) ? edge : nearest;
            }
        }
        return nearest;
    }

    private static int ends(Edge edge) {
        return (edge.releases() ? 1 : 0) + (edge.acquires() ? 1 : 0);
    }
}
