package dev.arccheck.spec.runtime;

/** For a runtime whose threads must attach. Each is called on a thread of a race, which is not switched away from meanwhile. */
public interface ThreadHooks {
    /** Comes before the thread's first call. */
    void threadStarted();

    /** Comes after its last. */
    void threadEnded();
}
