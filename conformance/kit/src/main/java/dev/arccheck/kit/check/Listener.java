package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.judge.Failure;

/** Is told how a check is going. */
public interface Listener {
    Listener SILENT = new Listener() {};

    /** A batch has ended. {@code done} runs from 0 to 1. */
    default void progressed(Engine engine, double done, Coverage soFar) {}

    /** A distinct failure has been shrunk. */
    default void found(Failure failure) {}
}
