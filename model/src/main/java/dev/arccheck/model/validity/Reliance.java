package dev.arccheck.model.validity;

/** What a trace can rely on that clang's ARC contract does not promise. */
public enum Reliance {
    /** Behaviour that only objc4 defines. */
    OBJC4,
    /** That a thread's exit drains what was autoreleased with no pool in place. */
    THREAD_EXIT
}
