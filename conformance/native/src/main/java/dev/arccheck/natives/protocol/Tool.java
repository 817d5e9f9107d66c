package dev.arccheck.natives.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** What a program of the system's toolchain printed, on both streams, and how it ended. */
public record Tool(int status, String output) {
    /** The status of a program that is not on the PATH, as in a shell. */
    public static final int NOT_FOUND = 127;

    public static Tool run(List<String> command) {
        return run(new ProcessBuilder(command));
    }

    public static Tool run(ProcessBuilder builder) {
        try {
            Process process = builder.redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Tool(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            return new Tool(NOT_FOUND, String.valueOf(e.getMessage()));
        }
    }
}
