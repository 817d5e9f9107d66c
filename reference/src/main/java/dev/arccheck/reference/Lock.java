package dev.arccheck.reference;

import dev.arccheck.spec.runtime.Fault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** An unfair, non-recursive mutex. Like {@code os_unfair_lock}, it knows its owner and traps misuse. */
final class Lock {
    private static final long NOBODY = 0;
    private static final VarHandle OWNER;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(Lock.class, "owner", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** A thread's id: storing a reference would cost a collector barrier. */
    private volatile long owner;

    @SuppressWarnings("ThreadPriorityCheck") // with no queue of waiters, yielding is how a thread waits
    void lock() {
        long self = Thread.currentThread().getId();
        while (true) {
            long holder = (long) OWNER.compareAndExchangeAcquire(this, NOBODY, self);
            if (holder == NOBODY) {
                return;
            }
            if (holder == self) {
                throw new Fault(Fault.Kind.DEADLOCK, "a thread waits for a lock that it holds");
            }
            Thread.yield();
        }
    }

    void unlock() {
        if (!isHeldByCurrentThread()) {
            throw new Fault(Fault.Kind.BAD_UNLOCK, "a thread released a lock that it does not hold");
        }
        OWNER.setRelease(this, NOBODY);
    }

    boolean isHeldByCurrentThread() {
        return owner == Thread.currentThread().getId();
    }
}
