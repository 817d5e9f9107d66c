package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;

/** Is told what becomes of a run's failures. */
public interface TriageListener {
    /** A failure is about to be shrunk. The search goes on meanwhile. */
    default void shrinking(Failure failure) {}

    /** A distinct failure has been shrunk. */
    default void found(Failure failure) {}
}
