package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.LongSupplier;

/** A runtime of one object, whose count is guarded in one of the ways that Java has. */
record Guarded(String guard) implements RuntimeProvider {
    enum Guard {
        MONITOR,
        REENTRANT_LOCK,
        WRITE_LOCK,
        STAMPED_LOCK,
        SEMAPHORE,
        SPIN,
        BARE_SPIN,
        PARK,
        WAIT,
        CONDITION,
        CONCURRENT_MAP,
        OFF_HEAP,
        THREAD_LOCAL_SCRATCH,
        CLIENT_SIDE_LOCK,
        TIMED_LOCK,

        // Each of these is wrong.
        NONE,
        READ_THEN_SCAN,
        READ_LOCK,
        TEST_THEN_SET,
        LOST_UNPARK,
        WAIT_WITHOUT_LOOP,
        MAP_GET_THEN_PUT,
        OFF_HEAP_GET_THEN_SET,
        TWO_LOCKS_IN_EITHER_ORDER
    }

    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[1]);

    @Override
    public ArcRuntime create(Host host) {
        return new OneObject(host, Guard.valueOf(guard));
    }

    private static final class OneObject implements ArcRuntime {
        private final Host host;
        private final Guard guard;
        private final ReentrantLock lock = new ReentrantLock();
        private final Condition freed = lock.newCondition();
        private final ReadWriteLock readWrite = new ReentrantReadWriteLock();
        private final StampedLock stamped = new StampedLock();
        private final Semaphore semaphore = new Semaphore(1);
        private final AtomicBoolean taken = new AtomicBoolean();
        private final Queue<Thread> waiters = new ConcurrentLinkedQueue<>();
        private final Map<Long, Long> counts = new ConcurrentHashMap<>();
        private final ByteBuffer buffer = ByteBuffer.allocateDirect(Long.BYTES);
        private final Map<Long, Long> synchronizedCounts = Collections.synchronizedMap(new HashMap<>());
        private long count;

        OneObject(Host host, Guard guard) {
            this.host = host;
            this.guard = guard;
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

        private long change(long by) {
            return switch (guard) {
                case NONE -> add(by);
                case CLIENT_SIDE_LOCK -> {
                    if (by > 0) {
                        yield synchronizedCounts.merge(1L, by, Long::sum);
                    }
                    synchronized (synchronizedCounts) {
                        long sum = synchronizedCounts.getOrDefault(1L, 0L) + by;
                        yield then(sum, () -> synchronizedCounts.put(1L, sum));
                    }
                }
                case TIMED_LOCK -> {
                    try {
                        yield lock.tryLock(1, TimeUnit.MILLISECONDS) ? then(add(by), lock::unlock) : 1;
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }
                case READ_THEN_SCAN -> {
                    long sum = count + by;
                    for (long zero : new ArrayList<>(Collections.nCopies(300, 0L))) {
                        sum += zero;
                    }
                    count = sum;
                    yield sum;
                }
                case MONITOR -> addSynchronized(by);
                case REENTRANT_LOCK -> addUnder(lock, by);
                case WRITE_LOCK -> addUnder(readWrite.writeLock(), by);
                case READ_LOCK -> addUnder(readWrite.readLock(), by);
                case STAMPED_LOCK -> {
                    long stamp = stamped.writeLock();
                    yield then(add(by), () -> stamped.unlockWrite(stamp));
                }
                case SEMAPHORE -> {
                    semaphore.acquireUninterruptibly();
                    yield then(add(by), semaphore::release);
                }
                case SPIN, BARE_SPIN, TEST_THEN_SET -> {
                    spin();
                    yield then(add(by), () -> taken.set(false));
                }
                case PARK, LOST_UNPARK -> addAfterParking(by);
                case WAIT, WAIT_WITHOUT_LOOP -> addAfterWaiting(by);
                case CONDITION -> addAfterAwaiting(by);
                case CONCURRENT_MAP -> counts.merge(1L, by, Long::sum);
                case MAP_GET_THEN_PUT -> {
                    long sum = counts.getOrDefault(1L, 0L) + by;
                    yield then(sum, () -> counts.put(1L, sum));
                }
                case OFF_HEAP -> (long) LONGS.getAndAdd(buffer, 0, by) + by;
                case OFF_HEAP_GET_THEN_SET -> {
                    long sum = (long) LONGS.getVolatile(buffer, 0) + by;
                    yield then(sum, () -> LONGS.setVolatile(buffer, 0, sum));
                }
                case THREAD_LOCAL_SCRATCH -> {
                    // It is right only if each thread has its own, and each run finds it fresh.
                    long before = SCRATCH.get()[0];
                    SCRATCH.get()[0] = by;
                    yield addSynchronized(
                            SCRATCH.get()[0] + (Thread.currentThread().getName().contains("race") ? before : 0));
                }
                case TWO_LOCKS_IN_EITHER_ORDER -> {
                    synchronized (by > 0 ? this : buffer) {
                        synchronized (by > 0 ? buffer : this) {
                            yield add(by);
                        }
                    }
                }
            };
        }

        private void spin() {
            if (guard == Guard.TEST_THEN_SET) {
                while (taken.get()) {
                    Thread.onSpinWait();
                }
                taken.set(true);
                return;
            }
            while (!taken.compareAndSet(false, true)) {
                if (guard == Guard.SPIN) {
                    Thread.onSpinWait();
                }
            }
        }

        private long addAfterParking(long by) {
            while (!taken.compareAndSet(false, true)) {
                waiters.add(Thread.currentThread());
                if (guard == Guard.LOST_UNPARK || taken.get()) {
                    LockSupport.park();
                }
                waiters.remove(Thread.currentThread());
            }
            long sum = add(by);
            taken.set(false);
            waiters.forEach(LockSupport::unpark);
            return sum;
        }

        @SuppressWarnings("WaitNotInLoop") // that is the fault of one guard
        private long addAfterWaiting(long by) {
            synchronized (this) {
                for (boolean again = true; again && taken.get(); again = guard == Guard.WAIT) {
                    try {
                        wait();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }
                taken.set(true);
            }
            long sum = add(by);
            synchronized (this) {
                taken.set(false);
                notifyAll();
            }
            return sum;
        }

        private long addAfterAwaiting(long by) {
            under(lock, () -> {
                while (taken.getAndSet(true)) {
                    freed.awaitUninterruptibly();
                }
                return 0;
            });
            long sum = add(by);
            return under(lock, () -> {
                taken.set(false);
                freed.signal();
                return sum;
            });
        }

        private synchronized long addSynchronized(long by) {
            return add(by);
        }

        private long addUnder(Lock held, long by) {
            return under(held, () -> add(by));
        }

        private static long under(Lock held, LongSupplier code) {
            held.lock();
            try {
                return code.getAsLong();
            } finally {
                held.unlock();
            }
        }

        private static long then(long result, Runnable after) {
            after.run();
            return result;
        }

        private long add(long by) {
            count += by;
            return count;
        }
    }
}
