package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.trace.Trace;

/** Is told how a check is going. */
public interface Listener {
    Listener SILENT = new Listener() {};

    /** One of the traces that the options put first has been judged. */
    default void replayed(Trace trace, Verdict verdict) {}

    /** A batch has ended. {@code done} runs from 0 to 1. */
    default void progressed(Engine engine, double done, Coverage soFar) {}

    /** A failure is about to be shrunk. The search goes on meanwhile. */
    default void shrinking(Failure failure) {}

    /** A distinct failure has been shrunk. */
    default void found(Failure failure) {}
}
