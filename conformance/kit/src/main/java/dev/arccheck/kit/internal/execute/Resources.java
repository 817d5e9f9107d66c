package dev.arccheck.kit.internal.execute;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Files that ship beside a class. */
public final class Resources {
    private Resources() {}

    /** The jar or folder that a class was loaded from. */
    public static Path origin(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** The text of each file in a folder beside the class, by its path within that folder. */
    public static Map<String, String> read(Class<?> beside, String folder) {
        Path origin = origin(beside);
        try (FileSystem jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
            Path root = (jar == null ? origin : jar.getPath("/"))
                    .resolve(beside.getPackageName().replace('.', '/'))
                    .resolve(folder);
            Map<String, String> texts = new TreeMap<>();
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    texts.put(root.relativize(file).toString(), Files.readString(file));
                }
            }
            return texts;
        } catch (IOException e) {
            throw new ToolException("arccheck's own files in " + origin + " could not be read", e);
        }
    }
}
