package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.triage.TriageListener;

/** Is told how a check is going. */
public interface Listener extends TriageListener {
    Listener SILENT = new Listener() {};

    /** A batch has ended. {@code done} runs from 0 to 1. */
    default void progressed(Engine engine, double done, Coverage soFar) {}
}
