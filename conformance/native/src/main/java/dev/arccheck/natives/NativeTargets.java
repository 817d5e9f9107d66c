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

    /** An Objective-C runtime in a shared library. */
    public static TargetSpec library(String label, Path library) {
        return new TargetSpec(
                label,
                List.of(),
                LibraryFactory.class,
                List.of(library.toAbsolutePath().toString()));
    }
}
