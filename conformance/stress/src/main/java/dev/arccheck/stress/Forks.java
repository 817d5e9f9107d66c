package dev.arccheck.stress;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.worker.TempFolder;
import dev.arccheck.spec.Claim;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jcstress.Main;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;

/** Runs jcstress in a scratch folder, from which the JVMs that it forks read which target to open. */
final class Forks {
    private static final String TARGET = "target.ser";

    /** Added to each iteration, however few its traces, since the first runs are interpreted. */
    private static final int WARM_UP_MILLIS = 200;

    private Forks() {}

    /** What a fork runs. */
    record Work(JvmTarget target, Claim claim, List<Program> programs) {}

    private record Request(Round round, Descriptor target) implements Serializable {}

    /** Inside a fork. */
    static Work work() {
        return Opened.WORK;
    }

    private static final class Opened {
        static final Work WORK = open();

        @SuppressWarnings("BanSerializableRead") // the worker wrote it, in a folder of its own
        private static Work open() {
            try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(Path.of(TARGET)))) {
                Request request = (Request) in.readObject();
                return new Work(
                        (JvmTarget) request.round().spec().open(),
                        request.target().claim(),
                        request.round().traces().stream()
                                .map(trace -> Program.of(trace, request.target()))
                                .toList());
            } catch (IOException | ClassNotFoundException e) {
                throw new ToolException("a jcstress fork could not open the target", e);
            }
        }
    }

    static TestResult run(Round round, Descriptor target) {
        try (TempFolder scratch = TempFolder.create()) {
            Path folder = scratch.folder();
            try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(folder.resolve(TARGET)))) {
                out.writeObject(new Request(round, target));
            }
            Path log = folder.resolve("log");
            // Its exit code is 1 for a forbidden outcome and for its own errors alike, so only the results count.
            new ProcessBuilder(command(round))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start()
                    .onExit()
                    .join();
            return results(folder, log);
        } catch (IOException | ClassNotFoundException e) {
            throw new ToolException("jcstress failed", e);
        }
    }

    private static List<String> command(Round round) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(joining(File.pathSeparator));
        String names = Pattern.quote(Harness.withThreads(round.threads()).getCanonicalName()) + "$";
        List<String> command = new ArrayList<>();
        Collections.addAll(
                command,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                Main.class.getName(),
                "-t",
                names);
        // jcstress probes the JVM by starting some twenty, and each would touch its whole heap first.
        Collections.addAll(command, "-pth", "false");
        // Each fork first tries ever more strides for their memory, which at the default of 40 takes seconds.
        Collections.addAll(command, "-strideCount", "4");
        Collections.addAll(command, "-f", "1", "-fsm", "1", "-sc", "false", "-jvmArgs", round.length().flags);
        Collections.addAll(
                command,
                "-iters",
                "" + round.length().iterations,
                "-time",
                "" + (WARM_UP_MILLIS + round.length().millis * round.traces().size()));
        return command;
    }

    private static TestResult results(Path folder, Path log) throws IOException, ClassNotFoundException {
        List<Path> blobs;
        try (Stream<Path> files = Files.list(folder)) {
            blobs = files.filter(file -> file.toString().endsWith(".bin.gz")).toList();
        }
        if (blobs.isEmpty()) {
            throw new ToolException("jcstress ran no test:\n" + Files.readString(log));
        }
        InProcessCollector collected = new InProcessCollector();
        DiskReadCollector reader = new DiskReadCollector(blobs.get(0).toString(), collected);
        try {
            reader.dump();
        } finally {
            reader.close();
        }
        return ReportUtils.mergedByName(collected.getTestResults()).stream()
                .findFirst()
                .orElseThrow(() -> new ToolException("jcstress ran no test"));
    }
}
