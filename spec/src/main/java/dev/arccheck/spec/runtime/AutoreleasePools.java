package dev.arccheck.spec.runtime;

/** Autorelease pools, a stack of them for each thread. */
public interface AutoreleasePools {
    /** The storage of a new thread, which has no pool yet. It may be made on another thread than its user. */
    ThreadContext attachThread();

    long autoreleasePoolPush(ThreadContext thread);

    void autoreleasePoolPop(ThreadContext thread, long token);

    long autorelease(ThreadContext thread, long object);

    long retainAutorelease(ThreadContext thread, long object);
}
