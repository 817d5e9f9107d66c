package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
 *
 * <p>A plain read also races with an atomic write. That is tolerated too if the thread reads the location only once that way,
 * and then atomically, as before a compare-and-set. In C every race is tolerated unless one thread {@link Waits} for the other.
 */
final class DataRaces {
    /** The plain accesses to one location. */
    static final class History {
        /** Each thread's last read and last write. A write that changes nothing counts as a read. */
        private final @Nullable TimedAccess[] last = new TimedAccess[2 * (Limits.THREADS + 1)];

        /** A bit for each thread that read the location before any write, and has not written it. */
        private int sawFirstValue;

        /** Each thread's last atomic write, and its plain read since its last atomic access if it has made just one. */
        private final @Nullable TimedAccess[] atomicWrite = new TimedAccess[Limits.THREADS + 1];

        private final @Nullable TimedAccess[] onlyRead = new TimedAccess[Limits.THREADS + 1];
        private final int[] reads = new int[Limits.THREADS + 1];

        private boolean written;
        private boolean setOnlyAfterCheck = true;
        private boolean onlyImmutables = true;
    }

    private record Race(
            int position,
            TimedAccess first,
            TimedAccess second,
            boolean secondChangesNothing,
            boolean isAwaited,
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
    private final Set<TimedAccess> readAgain = new HashSet<>();
    private final Language language;
    private final Unfollowed unfollowed;
    final Waits waits = new Waits();
    private boolean anyConflict;

    DataRaces(HappensBefore order, Language language, Unfollowed unfollowed) {
        this.order = order;
        this.language = language;
        this.unfollowed = unfollowed;
    }

    void access(TimedAccess access, Change change, int position) {
        if (access.action() != Action.READ) {
            lastWriteOrEvent[access.thread()] = access.time();
        }
        if (language == Language.C) {
            waits.access(access);
        }
        if (access.order() != Order.PLAIN) {
            if (language == Language.JAVA) {
                atomicAccess(access, position);
            }
            return;
        }
        History history = requireNonNullElseGet(access.location().plain, History::new);
        access.location().plain = history;
        boolean writes = change != Change.NONE;
        for (int i = 0; i < history.last.length; i++) {
            boolean wrote = i % 2 == 1;
            if (writes || wrote) {
                compare(history.last[i], wrote, access, !writes && access.action() == Action.WRITE, position);
            }
        }
        if (access.action() == Action.READ) {
            for (TimedAccess write : history.atomicWrite) {
                compare(write, true, access, false, position);
            }
            history.onlyRead[access.thread()] = ++history.reads[access.thread()] == 1 ? access : null;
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

    private void atomicAccess(TimedAccess access, int position) {
        Location location = access.location();
        if (location.plain == null && access.action() == Action.READ) {
            return;
        }
        History history = requireNonNullElseGet(location.plain, History::new);
        location.plain = history;
        Optional.ofNullable(history.onlyRead[access.thread()]).ifPresent(readAgain::add);
        history.reads[access.thread()] = 0;
        if (access.action() != Action.READ) {
            history.atomicWrite[access.thread()] = access;
            for (int thread = 0; thread <= Limits.THREADS; thread++) {
                TimedAccess read = history.last[2 * thread];
                compare(read == null || read.action() != Action.READ ? null : read, false, access, false, position);
            }
        }
    }

    private void compare(
            @Nullable TimedAccess earlier, boolean wrote, TimedAccess access, boolean changesNothing, int position) {
        if (earlier == null || earlier.thread() == access.thread()) {
            return;
        }
        anyConflict = true;
        Clock clock = order.clockOf(access.thread());
        if (!(wrote
                ? clock.coversWrite(earlier.thread(), earlier.time())
                : clock.covers(earlier.thread(), earlier.time()))) {
            boolean isAwaited = waits.hasWaitedFor(access.thread(), earlier)
                    && !unfollowed.mayOrder(earlier.thread(), earlier.time(), access.thread());
            races.computeIfAbsent(
                    List.of(access.location(), earlier.where(), access.where(), isAwaited),
                    unused -> new Race(
                            position,
                            earlier,
                            access,
                            changesNothing,
                            isAwaited,
                            order.nearestEdge(earlier.thread(), earlier.time(), access.thread())));
        }
    }

    void event(int thread) {
        waits.event(thread);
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
        if (language == Language.C) {
            return !race.isAwaited();
        }
        boolean areBothPlain = first.order() == Order.PLAIN && race.second().order() == Order.PLAIN;
        boolean isOnPurpose = areBothPlain
                ? (history.setOnlyAfterCheck || history.onlyImmutables || race.secondChangesNothing())
                : (readAgain.contains(first) || readAgain.contains(race.second()));
        return isOnPurpose
                || fencedReads.stream().anyMatch(reads -> reads.include(first) || reads.include(race.second()))
                || (first.action() != Action.READ
                        && isFrozen(first, race.second().time()));
    }

    /** Whether the write came before the end of a constructor whose final fields lead to it, and that before this time. */
    boolean isFrozen(TimedAccess write, int time) {
        return freezes.stream()
                .anyMatch(freeze -> freeze.thread() == write.thread()
                        && write.time() < freeze.time()
                        && freeze.time() < time
                        && FinalFields.leadTo(freeze.object(), write.location().object));
    }
}
