package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which loads of one run could read an older store, and which did. Stores keep the order in which they ran, and a load
 * reads none that has yet to run, so some executions that C++20 allows are left out.
 */
final class StaleReads {
    private static final int ALWAYS_KEPT = 4;

    private final HappensBefore order;
    private final Predicate<TimedAccess> isVisibleOtherwise;
    private final String[] lastPlace = new String[Limits.THREADS + 1];

    private final Map<String, Integer> offers = new HashMap<>();

    /** Each with its {@link Alternative#kind}. */
    final Map<Relaxation, String> possible = new LinkedHashMap<>();

    final List<Relaxation> made = new ArrayList<>();
    final List<Event> events = new ArrayList<>();

    /** {@code isVisibleOtherwise} says of a store that every load must see it, for a reason that no declared order shows. */
    StaleReads(HappensBefore order, Predicate<TimedAccess> isVisibleOtherwise) {
        this.order = order;
        this.isVisibleOtherwise = isVisibleOtherwise;
    }

    /** How many stores a load that is about to be made can skip. */
    int mostToSkip(int thread, Location location, Order declared) {
        // An access to some part of the object that is not known may have been a later store.
        return location.stores == null || order.locations().anywhereIn(location.object) != null
                ? 0
                : location.stores.mostToSkip(store -> store.mustBeSeen(order.clockOf(thread), declared, order.fences)
                        || isVisibleOtherwise.test(requireNonNull(store.write)));
    }

    /** Notes each older store that a load could have read. {@code load} reads the latest. */
    void offer(Relaxation load, Location location, int mostToSkip, String where) {
        for (int back = 1; back <= mostToSkip; back++) {
            TimedAccess missed = requireNonNull(requireNonNull(location.stores).back(back - 1).write);
            offer(
                    new Relaxation(load.thread(), load.call(), load.ordinal(), back),
                    where + " " + missed.where() + " " + lastPlace[missed.thread()]);
        }
    }

    /** A long run has thousands of one kind, so the later ones are kept ever more seldom. */
    private void offer(Relaxation relaxation, String kind) {
        int count = offers.merge(kind, 1, Integer::sum);
        if (count <= ALWAYS_KEPT || Integer.bitCount(count) == 1) {
            possible.put(relaxation, kind);
        }
    }

    void noteStale(Relaxation load, TimedAccess access) {
        Stores stores = requireNonNull(access.location().stores);
        TimedAccess read = stores.back(load.back()).write;
        TimedAccess missed = requireNonNull(stores.back(load.back() - 1).write);
        Edge nearest = order.nearestEdge(missed.thread(), missed.time() + 1, load.thread());
        made.add(load);
        // The load itself is no way to order the two.
        events.add(new Event.StaleRead(
                access.described(),
                read == null ? null : read.described(),
                missed.described(),
                nearest == null || nearest.read().equals(access.described()) ? null : nearest));
    }

    void noteWeakUpdate(Relaxation update, boolean failed, String where) {
        if (failed) {
            made.add(update);
            events.add(new Event.SpuriousFailure(update.thread(), where));
        } else {
            offer(update, where);
        }
    }

    /** Takes each access, once happens-before has. A load has read so many stores back. */
    void follow(TimedAccess access, int back, @Nullable Clock releasedBefore, @Nullable Object replaced) {
        Location location = access.location();
        lastPlace[access.thread()] = access.where();
        if (access.action() != Action.WRITE && location.stores != null) {
            location.stores.back(back).readBy(access.thread(), access.time(), access.order());
        }
        if (access.action() != Action.READ && access.order() == Order.PLAIN) {
            location.stores = null;
        } else if (access.action() != Action.READ) {
            location.stores = requireNonNullElseGet(location.stores, () -> new Stores(releasedBefore));
            location.stores.add(access, location.released, replaced);
        }
    }
}
