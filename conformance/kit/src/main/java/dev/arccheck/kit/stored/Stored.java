package dev.arccheck.kit.stored;

import dev.arccheck.kit.engine.Assignment;
import dev.arccheck.kit.engine.Batch;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.engine.Replay;
import dev.arccheck.kit.engine.Source;
import dev.arccheck.kit.jvm.ServiceTargets;
import dev.arccheck.kit.target.ToolException;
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
public final class Stored implements Source {
    /** Each trace, by its path below this package. */
    public static Map<String, Trace> all() {
        Path origin = ServiceTargets.origin(Stored.class);
        try (FileSystem jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
            Path root = (jar == null ? origin : jar.getPath("/"))
                    .resolve(Stored.class.getPackageName().replace('.', '/'));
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
    public List<Batch> standard(Assignment assignment) {
        return List.of(Replay.of(all().values().stream()
                .filter(trace -> !trace.isConcurrent()
                        && trace.scope().admits(assignment.target().claim()))
                .toList()));
    }

    @Override
    public Stream<Batch> deeper(Assignment assignment) {
        return Stream.of();
    }
}
