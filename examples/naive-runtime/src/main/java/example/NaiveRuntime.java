package example;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.WeakReferences;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts, weak references and pools in a few maps behind one lock. Slow, and meant to be obviously right. */
public final class NaiveRuntime implements ArcRuntime, WeakReferences, AutoreleasePools, HeapAccounting {
    private static final class Cell {
        long count = 1;
        boolean deallocating;
        final Set<Long> weakSlots = new HashSet<>();
    }

    private record Pools(List<Long> stack) implements ThreadContext {}

    private final Host host;
    private final Map<Long, Cell> objects = new HashMap<>();
    private final Map<Long, Long> slots = new HashMap<>();
    private long lastAddress;

    public NaiveRuntime(Host host) {
        this.host = host;
    }

    @Override
    public synchronized long allocate() {
        objects.put(++lastAddress, new Cell());
        return lastAddress;
    }

    @Override
    public synchronized long retain(long object) {
        if (object != NIL) {
            objects.get(object).count++;
        }
        return object;
    }

    @Override
    public void release(long object) {
        // Dealloc runs the program's code, so the lock must not be held.
        if (object != NIL && releaseIsFinal(object)) {
            host.dealloc(object);
            free(object);
        }
    }

    private synchronized boolean releaseIsFinal(long object) {
        Cell cell = objects.get(object);
        boolean last = --cell.count == 0 && !cell.deallocating;
        cell.deallocating |= last;
        return last;
    }

    private synchronized void free(long object) {
        for (long slot : objects.remove(object).weakSlots) {
            slots.put(slot, NIL);
        }
    }

    @Override
    public synchronized long allocateSlot() {
        return ++lastAddress;
    }

    @Override
    public synchronized void freeSlot(long slot) {
        slots.remove(slot);
    }

    @Override
    public synchronized long initWeak(long slot, long value) {
        long stored = alive(value);
        if (stored != NIL) {
            objects.get(stored).weakSlots.add(slot);
        }
        slots.put(slot, stored);
        return stored;
    }

    @Override
    public synchronized long storeWeak(long slot, long value) {
        destroyWeak(slot);
        return initWeak(slot, value);
    }

    @Override
    public synchronized long loadWeakRetained(long slot) {
        return retain(alive(slots.get(slot)));
    }

    @Override
    public synchronized void copyWeak(long destination, long source) {
        initWeak(destination, slots.get(source));
    }

    /** The contract lets a move leave its source as it was. */
    @Override
    public void moveWeak(long destination, long source) {
        copyWeak(destination, source);
    }

    @Override
    public synchronized void destroyWeak(long slot) {
        long referent = slots.get(slot);
        if (referent != NIL) {
            objects.get(referent).weakSlots.remove(slot);
        }
    }

    private long alive(long object) {
        return object == NIL || objects.get(object).deallocating ? NIL : object;
    }

    @Override
    public ThreadContext attachThread() {
        return new Pools(new ArrayList<>());
    }

    @Override
    public long autoreleasePoolPush(ThreadContext thread) {
        return ((Pools) thread).stack().size();
    }

    @Override
    public void autoreleasePoolPop(ThreadContext thread, long token) {
        List<Long> stack = ((Pools) thread).stack();
        while (stack.size() > token) {
            release(stack.remove(stack.size() - 1));
        }
    }

    @Override
    public long autorelease(ThreadContext thread, long object) {
        ((Pools) thread).stack().add(object);
        return object;
    }

    @Override
    public long retainAutorelease(ThreadContext thread, long object) {
        return autorelease(thread, retain(object));
    }

    @Override
    public synchronized long liveObjects() {
        return objects.size();
    }

    /** An object's bookkeeping is in its own cell, and goes with it. */
    @Override
    public long staleEntries() {
        return 0;
    }
}
