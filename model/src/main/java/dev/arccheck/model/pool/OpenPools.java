package dev.arccheck.model.pool;

import dev.arccheck.spec.trace.Primitives;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's autorelease pools, as the ARC contract leaves them: what each certainly holds, and what it may. It is a
 * record so that a search can compare states.
 *
 * @param stack outermost first. The first, {@link #BASE}, takes what is autoreleased with no pool in place
 * @param <T> how objects are identified
 */
public record OpenPools<T>(List<Pool<T>> stack) {
    public static final String BASE = Primitives.ALL_POOLS;

    /**
     * Successive autoreleases of one object.
     *
     * @param handedOff how many of them a returning call made, which are all that an accepting call may take
     */
    public record Entry<T>(T object, long times, long handedOff) {}

    /** One pool. */
    public record Pool<T>(String name, List<Entry<T>> certain, List<Entry<T>> possible) {}

    public OpenPools() {
        this(new ArrayList<>());
        push(BASE);
    }

    public OpenPools<T> copy() {
        List<Pool<T>> pools = new ArrayList<>();
        stack.forEach(pool ->
                pools.add(new Pool<>(pool.name(), new ArrayList<>(pool.certain()), new ArrayList<>(pool.possible()))));
        return new OpenPools<>(pools);
    }

    /** Whether a pool has been pushed and not popped. */
    public boolean hasPool() {
        return stack.size() > 1;
    }

    /** The pools that a pop of this one covers, itself first. There are none if it is not open. */
    public List<Pool<T>> from(String name) {
        int index = stack.size() - 1;
        while (index >= 0 && !stack.get(index).name().equals(name)) {
            index--;
        }
        return index < 0 ? List.of() : stack.subList(index, stack.size());
    }

    public void push(String name) {
        stack.add(new Pool<>(name, new ArrayList<>(), new ArrayList<>()));
    }

    public void add(T object, long times, boolean handedOff) {
        Entry<T> top = removeTop(object);
        current().certain().add(new Entry<>(object, top.times() + times, top.handedOff() + (handedOff ? times : 0)));
    }

    /** The runtime may or may not have put a reference in the current pool. */
    public void mayAdd(T object) {
        current().possible().add(new Entry<>(object, 1, 0));
    }

    /** Like {@link #mayAdd}, for the accepting call that comes next. An empty entry keeps that call from any earlier one. */
    public void mayHandOff(T object) {
        mayAdd(object);
        current().certain().add(new Entry<>(object, 0, 0));
    }

    /** An accepting call may take a reference that was handed off to the top of the pool. Returns whether there is one. */
    public boolean accept(T object) {
        Entry<T> top = removeTop(object);
        long taken = Math.min(1, top.handedOff());
        if (top.times() > taken) {
            current().certain().add(new Entry<>(object, top.times() - taken, top.handedOff() - taken));
        }
        if (taken > 0) {
            mayAdd(object);
        }
        return taken > 0;
    }

    /**
     * A pop has control, so all that it covers can go at any moment. Those pools become one, with nothing certain in it.
     * Returns what was certain until now.
     */
    public List<Entry<T>> drain(String name) {
        List<Pool<T>> covered = from(name);
        List<Entry<T>> wereCertain = new ArrayList<>();
        for (Pool<T> pool : covered) {
            wereCertain.addAll(pool.certain());
            pool.certain().clear();
        }
        List<Entry<T>> possible = covered.get(0).possible();
        possible.addAll(wereCertain);
        List<Pool<T>> inner = covered.subList(1, covered.size());
        inner.forEach(pool -> possible.addAll(pool.possible()));
        inner.clear();
        return wereCertain;
    }

    /** The pop that drained last has returned. Returns all that it held. */
    public List<Entry<T>> removeDrained() {
        List<Entry<T>> gone = stack.remove(stack.size() - 1).possible();
        if (stack.isEmpty()) {
            push(BASE);
        }
        return gone;
    }

    /** How many references to the object the pools certainly hold. */
    public long held(T object) {
        return stack.stream()
                .flatMap(pool -> pool.certain().stream())
                .filter(entry -> entry.object().equals(object))
                .mapToLong(Entry::times)
                .sum();
    }

    /** Removes the top entry if it is for this object, and otherwise gives an empty one. */
    private Entry<T> removeTop(T object) {
        List<Entry<T>> certain = current().certain();
        return !certain.isEmpty() && certain.get(certain.size() - 1).object().equals(object)
                ? certain.remove(certain.size() - 1)
                : new Entry<>(object, 0, 0);
    }

    private Pool<T> current() {
        return stack.get(stack.size() - 1);
    }
}
