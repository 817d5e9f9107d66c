package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.natives.protocol.Debugger;
import dev.arccheck.spec.runtime.Capability;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Says how a worker opens a target outside the JVM. The label is the target as the user typed it. */
public final class NativeTargets {
    private NativeTargets() {}

    /** A shell command that speaks the line protocol. */
    public static TargetSpec command(String label, String command) {
        return new TargetSpec(label, List.of(), CommandFactory.class, List.of(command));
    }

    /** Whether the file is an adapter that has to be compiled, by its name. */
    public static boolean isSource(Path file) {
        return AdapterSource.isSource(file);
    }

    /** An adapter in C or C++, which is compiled now, with these flags after it. Unless they ask for that already, it is also compiled instrumented. */
    public static TargetSpec adapter(String label, Path source, List<String> flags) {
        if (flags.contains(AdapterSource.INSTRUMENT)) {
            return library(label, AdapterSource.compile(source, flags));
        }
        CompletableFuture<Stream<Path>> second = CompletableFuture.supplyAsync(() -> Stream.of(AdapterSource.compile(
                        source,
                        Stream.concat(flags.stream(), Stream.of(AdapterSource.INSTRUMENT, "-w"))
                                .toList())))
                .exceptionally(unsupported -> Stream.of());
        Path asked = AdapterSource.compile(source, flags);
        return new TargetSpec(
                label,
                List.of(),
                LibraryFactory.class,
                Stream.concat(Stream.of(asked), second.join())
                        .map(Path::toString)
                        .toList());
    }

    /** A built adapter, or a runtime that the driver has one for. */
    public static TargetSpec library(String label, Path library) {
        return new TargetSpec(
                label,
                List.of(),
                LibraryFactory.class,
                List.of(library.toAbsolutePath().toString()));
    }

    /** The library of a target that runs under the driver, after any that has to be loaded before it. Any other target has none. */
    public static List<Path> libraries(TargetSpec spec) {
        if (spec.factory() != LibraryFactory.class) {
            return List.of();
        }
        Path library = Path.of(spec.arguments().get(0));
        return Stream.concat(LibraryFactory.siblingRuntime(library).stream(), Stream.of(library))
                .toList();
    }

    /** Runs a failure of such a target again, under gdb. */
    public static void debug(TargetSpec spec, Descriptor target, Failure failure) {
        if (!target.has(Capability.STACKS)) {
            throw new SetupException("--debug needs Linux and glibc");
        } else if (failure.mayBeAbridged()) {
            throw new SetupException("the trace is too long to debug; shrink it first");
        }
        Program program = Program.of(failure.trace(), target);
        String build = spec.arguments()
                .get(TwoBuilds.isInstrumented(program) ? spec.arguments().size() - 1 : 0);
        Debugger.debug(LibraryFactory.launch(DriverCache.ofUser().driver(), Path.of(build)), program, failure);
    }

    /** The text of each of the driver's C files, by its path in {@code src/main/c}. */
    public static Map<String, String> driverSources() {
        return Resources.read(NativeTargets.class, "driver");
    }

    /** An adapter's flags, for a program that is to run by itself: it finds its libraries, and has no sanitizer. */
    public static List<String> linkerFlags(List<String> flags) {
        return AdapterSource.spelledOut(flags.stream()
                .filter(flag -> !flag.equals(AdapterSource.INSTRUMENT))
                .toList());
    }
}
