package dev.arccheck.kit.internal.worker;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new temporary folder, which is deleted with all that is in it. */
public record TempFolder(Path folder) implements Closeable {
    public static TempFolder create() throws IOException {
        Path folder = Files.createTempDirectory("arccheck");
        // For a process that is interrupted before it closes this.
        folder.toFile().deleteOnExit();
        return new TempFolder(folder);
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
