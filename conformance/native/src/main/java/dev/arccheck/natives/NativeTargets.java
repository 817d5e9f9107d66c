package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.TargetSpec;
import java.nio.file.Path;
import java.util.List;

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

    /** An adapter in C or C++, which is compiled now, with these flags after it. */
    public static TargetSpec adapter(String label, Path source, List<String> flags) {
        return library(label, AdapterSource.compile(source, flags));
    }

    /** A built adapter, or a runtime that the driver has one for. */
    public static TargetSpec library(String label, Path library) {
        return new TargetSpec(
                label,
                List.of(),
                LibraryFactory.class,
                List.of(library.toAbsolutePath().toString()));
    }
}
