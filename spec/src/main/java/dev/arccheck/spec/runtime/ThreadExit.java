package dev.arccheck.spec.runtime;

/** A thread's exit drains its open pools, and what it autoreleased with no pool in place. */
public interface ThreadExit extends AutoreleasePools {
    void exitThread(ThreadContext thread);
}
