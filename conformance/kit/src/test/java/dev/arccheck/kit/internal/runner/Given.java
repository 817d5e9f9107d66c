package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.stream.Stream;

/** One batch for each text, whose traces are separated by {@code |}. */
record Given(Engine engine, List<String> batches) implements Source {
    Given(List<String> batches) {
        this(Engine.SEQUENTIAL, batches);
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return batches.stream()
                .<Batch>map(text -> Replay.of(
                        Stream.of(text.split("\\|", -1)).map(TraceParser::parse).toList()))
                .toList();
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        return Stream.of();
    }
}
