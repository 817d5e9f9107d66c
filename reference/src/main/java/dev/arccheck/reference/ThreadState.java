package dev.arccheck.reference;

import dev.arccheck.spec.runtime.ThreadContext;

/** objc4's thread-local storage: the pools, and the flag of the return-value handshake. */
final class ThreadState implements ThreadContext {
    final PoolStack pools;
    final ParkedObject parked;

    private boolean resultIsOwned;

    ThreadState(PoolStack pools) {
        this.pools = pools;
        parked = pools.parked;
    }

    static ThreadState of(ThreadContext thread) {
        return (ThreadState) thread;
    }

    /** The callee passes its reference to the caller, instead of to the pool. */
    void handOff() {
        resultIsOwned = true;
    }

    /** Whether a reference was handed off. Which object it was to is not recorded. */
    boolean acceptHandOff() {
        boolean owned = resultIsOwned;
        resultIsOwned = false;
        return owned;
    }
}
