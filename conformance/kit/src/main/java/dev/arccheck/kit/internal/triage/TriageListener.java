package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.trace.Trace;

/** Is told what becomes of a run's failures. */
public interface TriageListener {
    /** A trace that an earlier run left has been judged. */
    default void replayed(Trace trace, Verdict verdict) {}

    /** A failure is about to be shrunk. The search goes on meanwhile. */
    default void shrinking(Failure failure) {}

    /** A distinct failure has been shrunk. */
    default void found(Failure failure) {}
}
