package dev.arccheck.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * A path that arccheck writes to, as long as whatever is there already is its own.
 *
 * @param isOurs recognises the file's text
 */
public record OwnFile(Path path, Predicate<String> isOurs) {
    /** More than any file that is recognised by the whole of its text. */
    private static final int MOST_BYTES = 64 << 20;

    /** A file that is recognised by how it begins. */
    public static OwnFile beginning(Path path, String signature) {
        return new OwnFile(path, text -> text.replace("\r", "").startsWith(signature));
    }

    /**
     * Makes the file's folder, and sees that the file could be written.
     *
     * @throws SetupException if not
     */
    public void claim() {
        if (isForeign()) {
            throw new SetupException(path + ": arccheck did not write this, and will not replace it;"
                    + " move it, or choose another place for the output");
        }
        Path folder = path.toAbsolutePath().resolveSibling("");
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.delete(Files.createFile(draft()));
        } catch (IOException e) {
            throw new SetupException(path + ": cannot be written: " + reason(e));
        }
    }

    /** Writes the whole file or none of it. */
    public void write(String text) {
        claim();
        Path draft = draft();
        try {
            try {
                if (Files.exists(path)) {
                    // So that the file keeps its mode and owner.
                    Files.copy(path, draft, StandardCopyOption.COPY_ATTRIBUTES);
                }
                Files.write(draft, text.getBytes(UTF_8));
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new ToolException(path + ": cannot be written: " + reason(e));
        }
    }

    boolean isForeign() {
        return Files.exists(path, NOFOLLOW_LINKS)
                && !(Files.isRegularFile(path, NOFOLLOW_LINKS) && isOurs.test(text()));
    }

    String text() {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(MOST_BYTES), UTF_8);
        } catch (IOException e) {
            throw new SetupException(path + ": cannot be read: " + reason(e));
        }
    }

    private Path draft() {
        return path.resolveSibling(".arccheck-" + UUID.randomUUID());
    }

    /** The cause in a user's words. The exception's own message is often just the path. */
    public static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        } else if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + " is not a folder";
        } else if (e instanceof FileSystemException system) {
            return system.getReason() == null ? "no such file" : system.getReason();
        }
        return String.valueOf(e.getMessage());
    }
}
