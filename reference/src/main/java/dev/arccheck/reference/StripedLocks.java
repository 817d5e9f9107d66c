package dev.arccheck.reference;

import dev.arccheck.spec.Architecture;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Locks that are chosen by address, each made on first use. */
final class StripedLocks {
    private final AtomicReferenceArray<Lock> locks;

    StripedLocks(Architecture architecture) {
        locks = new AtomicReferenceArray<>(architecture.stripes());
    }

    int indexOf(long address) {
        return SideTables.hash(address) & (locks.length() - 1);
    }

    Lock at(int index) {
        Lock lock = locks.getAcquire(index);
        if (lock != null) {
            return lock;
        }
        Lock made = new Lock();
        return Objects.requireNonNullElse(locks.compareAndExchange(index, null, made), made);
    }
}
