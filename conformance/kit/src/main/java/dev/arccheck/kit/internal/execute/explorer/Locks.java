package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ways in which a thread blocks. None of them really does: the scheduler runs another thread until it could go on. */
final class Locks {
    /** The index of a monitor, or of a thread's permit, among the locations of its object. */
    static final long MONITOR = -2;

    private static final class Monitor {
        int owner;
        int depth;
    }

    private final Scheduler scheduler;
    private final IdentityHashMap<Object, Monitor> monitors = new IdentityHashMap<>(4);
    private final IdentityHashMap<Object, Deque<Integer>> waitSets = new IdentityHashMap<>(2);
    private final Set<Thread> permits = new HashSet<>();

    Locks(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** A synchronized wrapper and its views have one monitor, which goes by the collection inside. */
    Object guarded(Object monitor) {
        return monitor.getClass().getName().startsWith("java.util.Collections$Synchronized")
                ? scheduler.views.storage(monitor)
                : monitor;
    }

    void enter(Object given, Site site) {
        Object object = guarded(given);
        Monitor monitor = monitors.computeIfAbsent(object, unused -> new Monitor());
        int self = scheduler.current();
        scheduler.access(object, MONITOR, Mode.WRITE, site);
        if (monitor.depth > 0 && monitor.owner != self) {
            scheduler.blockUntil(() -> monitor.depth == 0);
            scheduler.log(object, MONITOR, Mode.WRITE, site);
        }
        monitor.owner = self;
        monitor.depth++;
        scheduler.orders.lock(object, MONITOR, site.where);
    }

    void exit(Object given, Site site) {
        Object object = guarded(given);
        scheduler.access(object, MONITOR, Mode.WRITE, site);
        scheduler.orders.unlock(object, MONITOR, site.where);
        Monitor monitor = monitors.get(object);
        if (monitor != null) {
            monitor.depth--;
        }
    }

    /** Before a call that takes its receiver's monitor inside the JDK. The runtime may hold that monitor too. */
    void beforeSynchronizedCall(Object receiver, Mode mode, Site site) {
        enter(receiver, site);
        scheduler.log(receiver, Accesses.WHOLE, mode, site);
        requireNonNull(monitors.get(receiver)).depth--;
    }

    static boolean canFollow(Class<?> type, String method) {
        return (Lock.class.isAssignableFrom(type) && method.startsWith("lock"))
                || (type == StampedLock.class && method.matches("(read|write)Lock\\w*"))
                || (type == Semaphore.class && method.startsWith("acquire"));
    }

    /** Returns once the call that follows would not block. {@code permits} is how many it takes, if it is a semaphore's. */
    void beforeLock(Object lock, long permits, Site site) {
        Object storage = scheduler.views.storage(lock);
        scheduler.access(storage, Accesses.WHOLE, Mode.WRITE, site);
        while (!isFree(lock, permits, site)) {
            scheduler.yieldTurn();
            scheduler.log(storage, Accesses.WHOLE, Mode.WRITE, site);
        }
    }

    private static boolean isFree(Object object, long permits, Site site) {
        if (object instanceof Semaphore semaphore) {
            return ask(semaphore, "availablePermits", Integer.class, Semaphore::availablePermits) >= permits;
        }
        Lock lock = object instanceof StampedLock stamped
                ? ask(
                        stamped,
                        site.member.startsWith("read") ? "asReadLock" : "asWriteLock",
                        Lock.class,
                        site.member.startsWith("read") ? StampedLock::asReadLock : StampedLock::asWriteLock)
                : (Lock) object;
        boolean free = ask(lock, "tryLock", Boolean.class, Lock::tryLock);
        if (free) {
            tell(lock, "unlock", Lock::unlock);
        }
        return free;
    }

    // These call the JDK's method of that name, even where the runtime overrides it.

    private static <L, T> T ask(L lock, String method, Class<T> result, Function<L, T> call) {
        return Dispatch.mayOverride(lock)
                ? Dispatch.callInherited(lock, method, result).orElseThrow()
                : call.apply(lock);
    }

    private static void tell(Lock lock, String method, Consumer<Lock> call) {
        if (Dispatch.mayOverride(lock)) {
            Optional<Void> unused = Dispatch.callInherited(lock, method, Void.class);
        } else {
            call.accept(lock);
        }
    }

    /** {@code Object.wait} or {@code Condition.await}. There are no spurious wake-ups, so a lost signal shows. */
    void await(Object object, Site site) {
        Object storage = scheduler.views.storage(object);
        if (object instanceof Condition && !(storage instanceof ReentrantLock)) {
            throw scheduler.cannotFollow("it awaits a condition that is not a ReentrantLock's, at " + site.where);
        }
        scheduler.access(storage, object instanceof Condition ? Accesses.WHOLE : MONITOR, Mode.WRITE, site);
        Integer self = scheduler.current();
        Deque<Integer> waiting = waitSets.computeIfAbsent(object, unused -> new ArrayDeque<>());
        waiting.add(self);
        if (object instanceof Condition && storage instanceof ReentrantLock lock) {
            int depth = ask(lock, "getHoldCount", Integer.class, ReentrantLock::getHoldCount);
            IntStream.range(0, depth).forEach(held -> tell(lock, "unlock", Lock::unlock));
            scheduler.orders.unlock(lock, 0, site.where);
            scheduler.blockUntil(() -> !waiting.contains(self));
            beforeLock(lock, 1, site);
            IntStream.range(0, depth).forEach(held -> tell(lock, "lock", Lock::lock));
            scheduler.orders.lock(lock, 0, site.where);
        } else {
            Monitor monitor = requireNonNull(monitors.get(guarded(object)), "wait without the monitor");
            int depth = monitor.depth;
            monitor.depth = 0;
            scheduler.orders.unlock(guarded(object), MONITOR, site.where);
            scheduler.blockUntil(() -> !waiting.contains(self));
            enter(object, site);
            monitor.depth = depth;
        }
    }

    void signal(Object object, boolean all, Site site) {
        scheduler.access(
                scheduler.views.storage(object),
                object instanceof Condition ? Accesses.WHOLE : MONITOR,
                Mode.WRITE,
                site);
        Deque<Integer> waiting = waitSets.getOrDefault(object, new ArrayDeque<>());
        if (all) {
            waiting.clear();
        } else {
            waiting.poll();
        }
    }

    void beforePark(Site site) {
        Thread self = Thread.currentThread();
        scheduler.access(self, MONITOR, Mode.WRITE, site);
        if (!permits.contains(self)) {
            scheduler.blockUntil(() -> permits.contains(self));
            scheduler.log(self, MONITOR, Mode.WRITE, site);
        }
        permits.remove(self);
        // So that the real call, which follows, returns at once.
        LockSupport.unpark(self);
    }

    void beforeUnpark(@Nullable Object thread, Site site) {
        scheduler.access(thread, MONITOR, Mode.WRITE, site);
        if (thread instanceof Thread parked) {
            permits.add(parked);
        }
    }
}
