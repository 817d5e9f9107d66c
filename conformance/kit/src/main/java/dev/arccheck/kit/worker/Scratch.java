package dev.arccheck.kit.worker;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new temporary folder, which is deleted with all that is in it. */
public record Scratch(Path folder) implements Closeable {
    public static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory("arccheck"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
