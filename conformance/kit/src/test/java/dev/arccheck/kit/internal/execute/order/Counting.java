package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.invoke.VarHandle;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;

/** A runtime of one object that is right under every interleaving, and orders its count in one of the ways that Java has. */
record Counting(String style) implements RuntimeProvider {
    enum Style {
        VOLATILE,
        RELEASE_THEN_FENCE,
        FENCE_THEN_RELAXED,
        FULL_FENCES,
        EXCHANGE,
        UPDATER,
        UPDATE_FUNCTION,
        ARRAY,
        MONITOR,
        HASHTABLE,
        READ_WRITE_LOCK,
        CONCURRENT_MAP,
        QUEUE_OF_PERMITS,
        // These have no release order.
        RELAXED,
        ATOMIC_WEAK_CAS,
        STORE_STORE_FENCE,
        FENCE_TOO_LATE,
        FAILED_RELEASE,
        READ_OF_MAP,
        // These have no acquire order.
        NO_FENCE,
        LOAD_LOAD_FENCE,
        FENCE_TOO_EARLY
    }

    @Override
    public ArcRuntime create(Host host) {
        return new OneObject(host, Style.valueOf(style));
    }

    private static final class OneObject implements ArcRuntime {
        private static final AtomicLongFieldUpdater<OneObject> FIELD =
                AtomicLongFieldUpdater.newUpdater(OneObject.class, "field");

        private final Host host;
        private final Style style;
        private final AtomicLong count = new AtomicLong();
        private final AtomicLongArray counts = new AtomicLongArray(2);
        private final ReadWriteLock lock = new ReentrantReadWriteLock();
        private final Map<Long, Long> map;
        private final Queue<Long> permits = new ConcurrentLinkedQueue<>(List.of(1L));

        @SuppressWarnings("unused") // reached by its name
        private volatile long field;

        private long plain;

        @SuppressWarnings("JdkObsolete") // it is one of the ways
        OneObject(Host host, Style style) {
            this.host = host;
            this.style = style;
            map = style == Style.HASHTABLE ? new Hashtable<>() : new ConcurrentHashMap<>();
        }

        @Override
        public long allocate() {
            return retain(1);
        }

        @Override
        public long retain(long object) {
            change(1);
            return object;
        }

        @Override
        public void release(long object) {
            if (change(-1) == 0) {
                host.dealloc(object);
            }
        }

        @SuppressWarnings("deprecation") // weakCompareAndSet is deprecated for the very mistake that is made here
        private long change(long by) {
            return switch (style) {
                case VOLATILE -> count.addAndGet(by);
                case RELEASE_THEN_FENCE ->
                    between(() -> {}, by, count::weakCompareAndSetRelease, VarHandle::acquireFence);
                case FENCE_THEN_RELAXED -> relaxed(VarHandle::releaseFence, by, VarHandle::acquireFence);
                case FULL_FENCES -> relaxed(VarHandle::fullFence, by, VarHandle::fullFence);
                case EXCHANGE ->
                    between(
                            () -> {},
                            by,
                            (old, sum) -> count.compareAndExchangeRelease(old, sum) == old,
                            count::getAcquire);
                case UPDATER -> by > 0 ? FIELD.incrementAndGet(this) : FIELD.addAndGet(this, by);
                case UPDATE_FUNCTION -> count.updateAndGet(old -> old + by + plain);
                case ARRAY -> counts.addAndGet(1, by);
                case MONITOR -> {
                    synchronized (this) {
                        yield add(by);
                    }
                }
                case HASHTABLE, CONCURRENT_MAP -> map.merge(1L, by, Long::sum);
                case READ_WRITE_LOCK -> {
                    lock.writeLock().lock();
                    try {
                        yield add(by);
                    } finally {
                        lock.writeLock().unlock();
                    }
                }
                case QUEUE_OF_PERMITS -> {
                    while (permits.poll() == null) {
                        Thread.onSpinWait();
                    }
                    long sum = add(by);
                    permits.add(1L);
                    yield sum;
                }
                case RELAXED -> relaxed(() -> {}, by, VarHandle::acquireFence);
                case ATOMIC_WEAK_CAS -> between(() -> {}, by, count::weakCompareAndSet, VarHandle::acquireFence);
                case STORE_STORE_FENCE -> relaxed(VarHandle::storeStoreFence, by, VarHandle::acquireFence);
                case FENCE_TOO_LATE -> relaxed(() -> {}, by, VarHandle::fullFence);
                case FAILED_RELEASE ->
                    relaxed(() -> count.compareAndExchangeRelease(-1, 0), by, VarHandle::acquireFence);
                case READ_OF_MAP ->
                    relaxed(() -> map.get(1L), by, () -> {
                        VarHandle.acquireFence();
                        map.get(1L);
                    });
                case NO_FENCE -> relaxed(VarHandle::releaseFence, by, () -> {});
                case LOAD_LOAD_FENCE -> relaxed(VarHandle::releaseFence, by, VarHandle::loadLoadFence);
                case FENCE_TOO_EARLY -> relaxed(VarHandle::fullFence, by, () -> {});
            };
        }

        private long add(long by) {
            plain += by;
            return plain;
        }

        private long relaxed(Runnable before, long by, Runnable after) {
            return between(before, by, count::weakCompareAndSetPlain, after);
        }

        private long between(Runnable before, long by, BiPredicate<Long, Long> swap, Runnable after) {
            before.run();
            long old;
            do {
                old = count.getOpaque();
            } while (!swap.test(old, old + by));
            after.run();
            return old + by;
        }
    }
}
