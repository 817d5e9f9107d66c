package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@code .trace} files in {@code stored}, as work for a run. */
public final class StoredTraces implements Source {
    /** Each trace, by its path in that folder. */
    public static Map<String, Trace> all() {
        Map<String, Trace> traces = new TreeMap<>();
        Resources.read(StoredTraces.class, "stored").forEach((path, text) -> traces.put(path, TraceParser.parse(text)));
        return traces;
    }

    @Override
    public Engine engine() {
        return Engine.SEQUENTIAL;
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return List.of(Replay.of(all().values().stream()
                .filter(trace -> !trace.isConcurrent()
                        && trace.scope().admits(setup.target().claim()))
                .toList()));
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        return Stream.of();
    }
}
