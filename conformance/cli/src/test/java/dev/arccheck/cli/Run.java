package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help;

/** What a command did. */
record Run(int exitCode, String out, String err) {
    static final Path TOUR = Path.of(System.getProperty("arccheck.root", "../.."), "examples", "tour");
    static final String DEFECT = "defect:borrow-loses-count-x86_64";

    /** The smallest trace that fails on {@link #DEFECT}. */
    static final String BORROW = "alloc a\nretain a x256\nrelease a x129\n";

    /** The options of a check that has next to no work: one batch, of short traces with counts below 10. */
    static final List<String> BRIEFLY = List.of("--only=sequential", "--shard=25/99");

    /** Runs a command in this JVM. Its workers are real processes. */
    static Run of(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandLine line = Main.commandLine()
                .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true));
        int exitCode = Main.run(line, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Run(exitCode, out.toString(), err.toString());
    }

    /** Runs a command line of {@code sh} in the folder, which is left with the files {@code stdout} and {@code stderr}. */
    static Run ofShell(Path folder, String command) throws IOException, InterruptedException {
        return finish(folder, shell(folder, command).start());
    }

    static ProcessBuilder shell(Path folder, String command) {
        return new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
    }

    /** Waits for a {@link #shell} that was started in the folder. */
    static Run finish(Path folder, Process shell) throws IOException, InterruptedException {
        try {
            return new Run(
                    shell.waitFor(),
                    Files.readString(folder.resolve("stdout")),
                    Files.readString(folder.resolve("stderr")));
        } finally {
            shell.destroy();
        }
    }

    Run exits(int expected) {
        assertThat(exitCode).as("the exit code, after%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** Asserts exit 2 with a reason of one line. */
    void isRefusal(String reason) {
        exits(2);
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).contains(reason).doesNotContain("Exception");
    }
}
