package dev.arccheck.cli;

import static java.util.stream.Collectors.joining;

import dev.arccheck.cli.export.Export;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.natives.NativeTargets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Print a failing trace of a native runtime as one C file, which exits with 1 while the defect is there.",
        footer = "  arccheck export build/libobjc.so arccheck-out/failures/run.no-hang-0a1b2c3d.trace > test.c")
final class ExportCommand implements Callable<Integer> {
    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(index = "1", paramLabel = "FILE", description = "A trace that fails on the target.")
    Path path = Path.of("");

    @Override
    public Integer call() {
        TargetSpec spec = target.spec();
        List<Path> libraries = NativeTargets.libraries(spec);
        if (libraries.isEmpty()) {
            throw new SetupException(
                    "export is for a shared library or an adapter. For a JVM runtime, a failed JUnit test prints one to keep");
        }
        TraceFile file = TraceFile.read(path);
        try (TraceWorker worker = new TraceWorker(spec, target.level)) {
            terminal.print(Export.of(
                    ReplayCommand.requireFailure(worker, file, spec, terminal), worker.target(), inputs(libraries)));
        }
        return ExitCode.OK;
    }

    /** What a compiler needs besides the test, as words for a shell. */
    private String inputs(List<Path> libraries) {
        Path typed = Path.of(target.typed);
        Stream<String> words = NativeTargets.isSource(typed)
                ? Stream.of(
                                Stream.of(
                                        target.typed,
                                        "-I"
                                                + Path.of(System.getProperty("arccheck.home"), "include")
                                                        .normalize()),
                                NativeTargets.linkerFlags(target.compilerFlags()).stream(),
                                Stream.of("-lstdc++")
                                        .filter(unused -> !target.typed
                                                .toLowerCase(Locale.ROOT)
                                                .endsWith(".c")))
                        .flatMap(part -> part)
                : Stream.concat(
                        Stream.of("-rdynamic", "-Wl,--no-as-needed"),
                        libraries.stream()
                                .flatMap(
                                        library -> Stream.of(library.toString(), "-Wl,-rpath," + library.getParent())));
        return words.map(TargetOptions::quoted).collect(joining(" "));
    }
}
