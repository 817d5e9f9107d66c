package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds conflicting plain accesses that are not ordered. Java gives each racing read some value that was written, so a race
 * can be harmless. One is tolerated if it has a form that code uses on purpose:
 *
 * <ul>
 *   <li>each write follows its own thread's read of zero or null, as with a cached hash;
 *   <li>the location only ever holds immutable objects, as a cache of the last look-up does;
 *   <li>the later access writes the value that is there already;
 *   <li>the read is followed by a load fence before its thread writes, as under a sequence lock;
 *   <li>the write came before the end of a constructor whose final fields lead to its object.
 * </ul>
 */
final class DataRaces {
    /** The plain accesses to one location. */
    static final class History {
        /** Each thread's last read and last write. A write that changes nothing counts as a read. */
        private final @Nullable TimedAccess[] last = new TimedAccess[2 * (Limits.THREADS + 1)];

        /** A bit for each thread that read the location before any write, and has not written it. */
        private int sawFirstValue;

        private boolean written;
        private boolean setOnlyAfterCheck = true;
        private boolean onlyImmutables = true;
    }

    private record Race(
            int position,
            TimedAccess first,
            TimedAccess second,
            boolean secondChangesNothing,
            @Nullable Edge nearest) {}

    private record Freeze(int thread, int time, Object object) {}

    /** A thread only read between these times, and then had a load fence. */
    private record FencedReads(int thread, int from, int to) {
        boolean include(TimedAccess access) {
            return access.thread() == thread && from < access.time() && access.time() < to;
        }
    }

    private final HappensBefore order;

    /** The first for each pair of places and each location. */
    private final Map<List<Object>, Race> races = new LinkedHashMap<>();

    private final List<Freeze> freezes = new ArrayList<>();
    private final List<FencedReads> fencedReads = new ArrayList<>();
    private final int[] lastWriteOrEvent = new int[Limits.THREADS + 1];
    private boolean anyConflict;

    DataRaces(HappensBefore order) {
        this.order = order;
    }

    void access(TimedAccess access, Change change, int position) {
        if (access.action() != Action.READ) {
            lastWriteOrEvent[access.thread()] = access.time();
        }
        if (access.order() != Order.PLAIN) {
            return;
        }
        History history = requireNonNullElseGet(access.location().plain, History::new);
        access.location().plain = history;
        boolean writes = change != Change.NONE;
        Clock clock = order.clockOf(access.thread());
        for (int i = 0; i < history.last.length; i++) {
            TimedAccess earlier = history.last[i];
            boolean wrote = i % 2 == 1;
            if (earlier != null && earlier.thread() != access.thread() && (writes || wrote)) {
                anyConflict = true;
                if (!(wrote
                        ? clock.coversWrite(earlier.thread(), earlier.time())
                        : clock.covers(earlier.thread(), earlier.time()))) {
                    races.computeIfAbsent(
                            List.of(access.location(), earlier.where(), access.where()),
                            unused -> new Race(
                                    position,
                                    earlier,
                                    access,
                                    !writes && access.action() == Action.WRITE,
                                    order.nearestEdge(earlier.thread(), earlier.time(), access.thread())));
                }
            }
        }
        history.last[2 * access.thread() + (writes ? 1 : 0)] = access;

        int self = 1 << access.thread();
        if (writes) {
            history.setOnlyAfterCheck &=
                    (history.sawFirstValue & self) != 0 && (history.written || change.isFromDefault());
            history.onlyImmutables &= change.isBetweenImmutables();
            history.sawFirstValue &= ~self;
            history.written = true;
        } else if (!history.written) {
            history.sawFirstValue |= self;
        }
    }

    void event(int thread) {
        lastWriteOrEvent[thread] = order.tick(thread);
    }

    void loadFence(int thread) {
        fencedReads.add(new FencedReads(thread, lastWriteOrEvent[thread], order.tick(thread)));
    }

    /** A constructor of an object with final fields has ended. */
    void freeze(int thread, Object object) {
        freezes.add(new Freeze(thread, order.tick(thread), object));
    }

    /** Whether two threads made plain accesses that needed an order. */
    boolean sawConflict() {
        return anyConflict;
    }

    /** It is due once the threads have ended, since what comes after a race may show it to be on purpose, or not. */
    List<Finding> findings() {
        return races.values().stream()
                .map(race -> new Finding(
                        race.position(),
                        isTolerated(race)
                                ? new Event.ToleratedRace(
                                        race.first().where(), race.second().where())
                                : new Event.DataRace(
                                        race.first().described(), race.second().described(), race.nearest())))
                .toList();
    }

    private boolean isTolerated(Race race) {
        TimedAccess first = race.first();
        History history = requireNonNull(first.location().plain);
        return history.setOnlyAfterCheck
                || history.onlyImmutables
                || race.secondChangesNothing()
                || fencedReads.stream().anyMatch(reads -> reads.include(first) || reads.include(race.second()))
                || (first.action() == Action.WRITE
                        && freezes.stream()
                                .anyMatch(freeze -> freeze.thread() == first.thread()
                                        && first.time() < freeze.time()
                                        && freeze.time() < race.second().time()
                                        && FinalFields.leadTo(freeze.object(), first.location().object)));
    }
}
