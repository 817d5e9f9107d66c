package dev.arccheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs a shell, and the driver")
class ShellWordsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "  -Ia \t -lb  ",
                "-I\"my dir\" -L'my lib'/sub",
                "-Imy\\ dir a\\\\ b",
                "-DNAME='\"x y\"' -DOTHER=\\\"z\\\"",
                "\"it's\" 'a\\' \"b\\c\\\\d\\\"e\\$f\"",
                "'' \"\" a''b",
                "a\\\nb \\\n c \"d\\\ne\" 'f\\\ng'"
            })
    void wordsAreThoseThatTheShellFinds(String text) throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "printf '%s|' " + text).start();
        String found = new String(shell.getInputStream().readAllBytes(), UTF_8);

        assertThat(String.join("|", ShellWords.split("--cflags", text)) + "|").isEqualTo(found);
    }

    @Test
    void nothingIsExpanded() {
        assertThat(ShellWords.split("--cflags", "-Wl,-rpath,$ORIGIN *.c\n`id`; ~ #"))
                .isEqualTo(List.of("-Wl,-rpath,$ORIGIN", "*.c", "`id`;", "~", "#"));
    }

    @Test
    void aQuotedFolderReachesTheCompiler(@TempDir Path folder) throws IOException {
        Path sources = Files.createDirectory(folder.resolve("my dir"));
        for (String name : List.of("tiny.c", "tiny.h")) {
            Files.copy(TinyDefect.EXAMPLE.resolve(name), sources.resolve(name));
        }
        Path adapter = Files.copy(TinyDefect.ADAPTER, folder.resolve("adapter.c"));
        Path trace = Files.writeString(folder.resolve("a.trace"), "alloc a");

        Run.of("replay", adapter, trace, "--cflags", "-I\"" + sources + "\" '" + sources + "'/tiny.c")
                .exits(0);
        Run.of("replay", adapter, trace, "--cflags", "-I\"my dir").isRefusal("--cflags has a \" that is never closed");
    }
}
