package dev.arccheck.cli.output;

import dev.arccheck.kit.internal.execute.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Keeps a folder to one check at a time. The system releases the lock however the process ends. */
final class FolderLock implements AutoCloseable {
    private final Path folder;
    private @Nullable FileChannel held;

    FolderLock(Path folder) {
        this.folder = folder;
    }

    /**
     * Takes the lock, unless it is held already. Its empty file stays, since removing it would race with the next check.
     *
     * @throws SetupException if another check has it
     */
    void acquire() {
        if (held != null) {
            return;
        }
        Path file = folder.resolve(".arccheck.lock");
        try {
            held = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (held.tryLock() == null) {
                throw inUse();
            }
        } catch (OverlappingFileLockException heldInThisProcess) {
            throw inUse();
        } catch (IOException e) {
            throw new SetupException(file + ": cannot be locked: " + OwnFile.reason(e));
        }
    }

    private SetupException inUse() {
        return new SetupException(folder + ": another check is using this folder; give each its own, with --out");
    }

    @Override
    public void close() {
        try {
            if (held != null) {
                held.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
