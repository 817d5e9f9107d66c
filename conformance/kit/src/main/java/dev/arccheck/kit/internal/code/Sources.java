package dev.arccheck.kit.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a runtime's source files, which may have been built on another machine. */
public final class Sources {
    /** Where Maven and Gradle keep them, in a module. */
    private static final List<String> JVM_ROOTS =
            List.of("src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin", "src", "");

    /** From a module to its classes, as in {@code build/classes/java/main}. */
    private static final int DEEPEST_OUTPUT = 4;

    private static final long LARGEST = 4 << 20;

    private Sources() {}

    /**
     * The path of a class's source, which is looked for around its jar or folder, and then around the working folder.
     *
     * @param relative as in {@code io/netty/util/Recycler.java}. It is the result if there is no such file
     */
    public static String ofClass(String relative, Path origin) {
        return Stream.concat(
                        Stream.iterate(origin, Objects::nonNull, Path::getParent)
                                .limit(DEEPEST_OUTPUT + 1),
                        Stream.of(Path.of("").toAbsolutePath()))
                .flatMap(module -> JVM_ROOTS.stream()
                        .map(root -> new File(module.resolve(root).toFile(), relative)))
                .filter(File::isFile)
                .findFirst()
                .map(File::getPath)
                .orElse(relative);
    }

    /** The file's lines, if it is there and is long enough to be the one that was compiled. */
    public static Optional<List<String>> text(SourceFile source) {
        File file = new File(source.path());
        if (!file.isFile() || file.length() > LARGEST) {
            return Optional.empty();
        }
        try {
            return Optional.of(new String(Files.readAllBytes(file.toPath()), UTF_8)
                            .replace("\uFEFF", "")
                            .lines()
                            .toList())
                    .filter(lines -> lines.size() >= source.lines().lastKey());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }
}
