package dev.arccheck.cli;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.spec.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that run a target have in common. */
final class TargetOptions {
    @Parameters(
            index = "0",
            paramLabel = "TARGET",
            description = "reference, reference:RELEASE:ARCH, defect:NAME, a jar, a class path, a shared library,"
                    + " an adapter in C or C++, or exec:COMMAND.")
    String typed = "";

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "arc, objc4 or layout. The default is what the target claims.")
    @Nullable
    Level level;

    @Option(
            names = "--cflags",
            paramLabel = "FLAGS",
            description = "Compiler and linker flags for an adapter, split as a shell would split them.")
    List<String> cflags = new ArrayList<>();

    TargetSpec spec() {
        return Targets.resolve(typed, compilerFlags());
    }

    List<String> compilerFlags() {
        return cflags.stream()
                .flatMap(flags -> ShellWords.split("--cflags", flags).stream())
                .toList();
    }

    /** The command that replays a file on this target, to be pasted into a POSIX shell in this same folder. */
    String replay(Path file) {
        List<String> words = new ArrayList<>(List.of(System.getProperty("arccheck.command", "arccheck"), "replay"));
        if (level != null) {
            words.addAll(List.of("--level", level.toString()));
        }
        cflags.forEach(flags -> words.add("--cflags=" + flags));
        if (typed.startsWith("-") || file.toString().startsWith("-")) {
            words.add("--");
        }
        words.addAll(List.of(typed, file.toString()));
        return words.stream().map(TargetOptions::quoted).collect(joining(" "));
    }

    static String quoted(String word) {
        return word.matches("[\\w./:,+@=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
