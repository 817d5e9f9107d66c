package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the declared memory orders of one run of a race. It is told of the accesses and events of one thread at a time. */
public final class OrderChecker {
    private final HappensBefore order;
    private final DataRaces races;
    private final Uses uses;
    private final IntSupplier current;
    private final @Nullable Supplier<String> stack;
    private final List<Finding> findings = new ArrayList<>();
    private final Unfollowed unfollowed = new Unfollowed();
    private final Language language;
    private final @Nullable StaleReads stale;
    private final int[] calls = new int[Limits.THREADS + 1];
    private @Nullable Object replaced;
    private int events;
    private boolean forked;
    private int callsAfterJoin;
    private int depth;
    private boolean awaitsDealloc = true;

    /**
     * Prepares a run.
     *
     * @param current gives the number of the thread that is running
     * @param stack gives its place with its callers, if the findings are to be explained in full, which is slow
     * @param followsStores whether loads may be stale, or it is to be known which could have been
     */
    public OrderChecker(
            Language language, IntSupplier current, @Nullable Supplier<String> stack, boolean followsStores) {
        this.language = language;
        this.current = current;
        this.stack = stack;
        order = new HappensBefore(stack != null || followsStores);
        races = new DataRaces(order, language, unfollowed);
        uses = new Uses(order, language, unfollowed);
        stale = followsStores
                ? new StaleReads(
                        order, store -> unfollowed.anySince(store.time()) || races.isFrozen(store, Integer.MAX_VALUE))
                : null;
    }

    /** Takes each event of the history. */
    public void observe(Event event) {
        events++;
        forked |= event instanceof Event.Fork;
        if (event instanceof Event.Call call) {
            calls[call.thread()]++;
            uses.noteCells(call.step(), !forked && depth++ == 0);
        } else if (event instanceof Event.Return && !forked) {
            depth--;
        }
        if (!forked) {
            return;
        }
        if (event instanceof Event.Join) {
            findings.addAll(races.findings());
        } else if (event.thread() == 0) {
            callsAfterJoin += event instanceof Event.Call ? 1 : event instanceof Event.Return ? -1 : 0;
        }
        races.event(event.thread());
        uses.observe(event).ifPresent(found -> findings.add(new Finding(events, found)));
        if (awaitsDealloc && callsAfterJoin > 0) {
            awaitsDealloc = uses.awaitDealloc();
        }
    }

    /** Whether thread 0's accesses matter just now. Between its calls it inspects the runtime, which no program does. */
    public boolean followsMainThread() {
        return awaitsDealloc && callsAfterJoin > 0;
    }

    /** A plain write may be given here too, if what it changes is not known. */
    public void access(@Nullable Object object, long index, Action action, Order declared, String where) {
        access(object, index, action, declared, action == Action.READ ? Change.NONE : Change.FROM_DEFAULT, where);
    }

    public void plainWrite(@Nullable Object object, long index, Change change, String where) {
        access(object, index, Action.WRITE, Order.PLAIN, change, where);
    }

    private void access(
            @Nullable Object object, long index, Action action, Order declared, Change change, String where) {
        int thread = current.getAsInt();
        if (declared == Order.PLAIN && index == HappensBefore.ANYWHERE) {
            return;
        }
        access(thread, order.locations().at(object, index), action, declared, change, where, 0);
    }

    private TimedAccess access(
            int thread, Location location, Action action, Order declared, Change change, String where, int back) {
        Clock releasedBefore =
                stale == null || location.stores != null || location.released == null ? null : location.released.copy();
        TimedAccess access = order.access(
                thread,
                location,
                action,
                declared,
                stack == null ? where : stack.get(),
                back == 0 ? null : requireNonNull(location.stores).back(back));
        if (thread != 0) {
            races.access(access, change, events);
        }
        if (language == Language.C) {
            unfollowed.access(access);
        }
        if (stale != null) {
            stale.follow(access, back, releasedBefore, replaced);
        }
        return access;
    }

    /** How many calls the running thread has begun. */
    public int calls() {
        return calls[current.getAsInt()];
    }

    /** The value that the next atomic write replaces, which {@link #load} may give back. */
    public void replacing(@Nullable Object value) {
        replaced = value;
    }

    /** What a stale read gives. */
    public record Stale(@Nullable Object value) {}

    /**
     * An atomic load that could be made stale. It reads the latest store unless it is asked to skip some, and may.
     *
     * @param ordinal see {@link Relaxation}
     */
    public Optional<Stale> load(
            @Nullable Object object, long index, Order declared, String where, int ordinal, int back) {
        int thread = current.getAsInt();
        Location location = order.locations().at(object, index);
        int mostToSkip = stale == null || thread == 0 ? 0 : stale.mostToSkip(thread, location, declared);
        Relaxation wanted = new Relaxation(thread, calls[thread], ordinal, back);
        boolean isStale = back > 0 && back <= mostToSkip;
        TimedAccess access = access(thread, location, Action.READ, declared, Change.NONE, where, isStale ? back : 0);
        if (stale != null && isStale) {
            stale.noteStale(wanted, access);
            return Optional.of(new Stale(requireNonNull(location.stores).back(back - 1).replaced));
        } else if (stale != null) {
            stale.offer(wanted, location, mostToSkip, where);
        }
        return Optional.empty();
    }

    /** A weak compare-and-set has found what it expected. Its access is given apart. */
    public void weakUpdate(int ordinal, boolean failed, String where) {
        if (stale != null) {
            stale.noteWeakUpdate(new Relaxation(current.getAsInt(), calls(), ordinal, 0), failed, where);
        }
    }

    /** The location has been written in a way that is not followed, so no load may go back past that. */
    public void forgetStores(@Nullable Object object, long index) {
        if (stale != null && index == HappensBefore.ANYWHERE) {
            order.locations().of(object).forEach(location -> location.stores = null);
        } else if (stale != null) {
            order.locations().at(object, index).stores = null;
        }
    }

    /** The running thread does something that may order threads, and declares no order for it. */
    public void unfollowed() {
        unfollowed.note(current.getAsInt(), order.tick(current.getAsInt()));
    }

    /** The running thread waits for a native location, or for what it read last if the address is 0. */
    public void waits(long address) {
        races.waits.waits(
                current.getAsInt(), address == 0 ? null : order.locations().at(null, address));
    }

    /** Whether a dealloc may have been ordered by something {@link #unfollowed}, and by nothing else. */
    public boolean isUndecided() {
        return uses.anyUnfollowed();
    }

    /** The stale reads and spurious failures of this run. */
    public List<Relaxation> relaxations() {
        return stale == null ? List.of() : stale.made;
    }

    /** The schedules that add one more to this run's. */
    public List<Alternative> alternatives(Schedule taken) {
        return stale == null
                ? List.of()
                : stale.possible.entrySet().stream()
                        .map(more -> new Alternative(
                                more.getValue(),
                                taken.relaxedBy(Stream.concat(stale.made.stream(), Stream.of(more.getKey()))
                                        .toList())))
                        .toList();
    }

    /** The run's history as it is judged: with its relaxations, and if it completed, with what was checked and tolerated. */
    public List<Event> annotated(List<Event> history) {
        List<Event> all = new ArrayList<>(history);
        if (all.get(all.size() - 1).equals(Event.End.COMPLETED)) {
            all.addAll(all.size() - 1, notes());
        }
        all.addAll(all.size() - 1, stale == null ? List.of() : stale.events);
        return all;
    }

    /** The run's history up to a missing order, and ending in that. */
    public List<Event> upTo(Finding finding, List<Event> history) {
        List<Event> all = new ArrayList<>(history.subList(0, finding.position()));
        all.addAll(stale == null ? List.of() : stale.events);
        all.add(finding.event());
        return all;
    }

    public void lock(Object lock, long index, String where) {
        access(lock, index, Action.READ, Order.ACQUIRE, where);
    }

    public void unlock(Object lock, long index, String where) {
        access(lock, index, Action.UPDATE, Order.RELEASE, where);
    }

    public void fence(Fence fence) {
        int thread = current.getAsInt();
        order.fence(thread, fence);
        if (fence != Fence.RELEASE && fence != Fence.STORE_STORE) {
            races.loadFence(thread);
        }
    }

    /** A constructor of an object with final fields has ended. */
    public void freeze(Object object) {
        races.freeze(current.getAsInt(), object);
    }

    /** The first missing order that breaks a rule. */
    public Optional<Finding> failure() {
        return findings.stream()
                .filter(finding -> !isTolerated(finding))
                .min(Comparator.comparingInt(Finding::position));
    }

    /** The events that break no rule: what was checked, and the races that are tolerated. */
    private List<Event> notes() {
        List<Event> notes = new ArrayList<>();
        if (uses.anyChecked()) {
            notes.add(new Event.OrderChecked(Rule.ORDER_DEALLOC));
        }
        if (races.sawConflict()) {
            notes.add(new Event.OrderChecked(Rule.ORDER_DATA_RACE));
        }
        findings.stream()
                .filter(OrderChecker::isTolerated)
                .map(Finding::event)
                .distinct()
                .forEach(notes::add);
        return notes;
    }

    private static boolean isTolerated(Finding finding) {
        return finding.event() instanceof Event.ToleratedRace;
    }
}
