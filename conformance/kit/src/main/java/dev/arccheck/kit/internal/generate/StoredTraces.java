package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@code .trace} files beside this class, as work for a run. */
public final class StoredTraces implements Source {
    /** Each trace, by its path below this package. */
    public static Map<String, Trace> all() {
        Path origin = ServiceTargets.origin(StoredTraces.class);
        try (FileSystem jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
            Path root = (jar == null ? origin : jar.getPath("/"))
                    .resolve(StoredTraces.class.getPackageName().replace('.', '/'));
            Map<String, Trace> traces = new TreeMap<>();
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".trace")).toList()) {
                    traces.put(root.relativize(file).toString(), TraceParser.read(file));
                }
            }
            return traces;
        } catch (IOException e) {
            throw new ToolException("the stored traces could not be read", e);
        }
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
