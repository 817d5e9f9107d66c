package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.engine.Engine;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One engine's work for one target. */
public interface Source {
    Engine engine();

    /** The fixed work of a run with no time limit. */
    List<Batch> standard(RunSetup setup);

    /** What a run with time to spare goes on to. It may be endless, and is drawn lazily. */
    Stream<Batch> deeper(RunSetup setup);

    /** What the target lacks for this engine, if anything. */
    default Optional<String> unsupported(RunSetup setup) {
        return Optional.empty();
    }
}
