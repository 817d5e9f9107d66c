package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows the declared memory orders of one run of a race. It is told of the accesses and events of one thread at a time. */
public final class OrderChecker {
    private final HappensBefore order;
    private final DataRaces races;
    private final Uses uses;
    private final IntSupplier current;
    private final @Nullable Supplier<String> stack;
    private final List<Finding> findings = new ArrayList<>();
    private int events;
    private boolean forked;
    private int callsAfterJoin;
    private boolean awaitsDealloc = true;

    /**
     * Prepares a run.
     *
     * @param current gives the number of the thread that is running
     * @param stack gives its place with its callers, if the findings are to be explained in full, which is slow
     */
    public OrderChecker(IntSupplier current, @Nullable Supplier<String> stack) {
        this.current = current;
        this.stack = stack;
        order = new HappensBefore(stack != null);
        races = new DataRaces(order);
        uses = new Uses(order);
    }

    /** Takes each event of the history. */
    public void observe(Event event) {
        events++;
        forked |= event instanceof Event.Fork;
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
        TimedAccess access = order.access(thread, object, index, action, declared, stack == null ? where : stack.get());
        if (thread != 0) {
            races.access(access, change, events);
        }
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
    public List<Event> notes() {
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
