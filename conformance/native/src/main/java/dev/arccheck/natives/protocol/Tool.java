package dev.arccheck.natives.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** What a program of the system's toolchain printed, on both streams, and how it ended. */
public record Tool(int status, String output) {
    /** The status of a program that is not on the PATH, as in a shell. */
    public static final int NOT_FOUND = 127;

    public static Tool run(List<String> command) {
        return run(new ProcessBuilder(command));
    }

    /** With this text on its standard input. */
    static Tool run(List<String> command, String input) {
        return run(new ProcessBuilder(command), input);
    }

    public static Tool run(ProcessBuilder builder) {
        return run(builder, "");
    }

    private static Tool run(ProcessBuilder builder, String input) {
        try {
            Process process = builder.redirectErrorStream(true).start();
            // It may fill its output before it has read all of its input.
            new Thread(() -> {
                        try (Writer writer = process.outputWriter(UTF_8)) {
                            writer.write(input);
                        } catch (IOException ended) {
                            // Its status and output say why.
                        }
                    })
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Tool(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            return new Tool(NOT_FOUND, String.valueOf(e.getMessage()));
        }
    }
}
