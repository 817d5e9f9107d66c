package dev.arccheck.defects;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * A broken build of the reference.
 *
 * @param profile the reference that it is made from, and that it must be run as
 * @param jar a replacement for the reference's own jar
 */
public record Defect(String name, Profile profile, Kind kind, String summary, Path jar) {
    /** What it takes to show a defect. */
    public enum Kind {
        SEQUENTIAL,
        /** A sequential trace, in a worker JVM: the defect loops for ever, and only a process can be stopped. */
        SPINNING,
        CONCURRENT,
        /** A race, and the memory orders that it declares. Every interleaving gives the right results. */
        ORDER
    }

    private static final String SUFFIX = ".jar";

    /** The defects built into this directory, sorted by name. */
    public static List<Defect> in(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX))
                    .map(Defect::read)
                    .sorted(Comparator.comparing(Defect::name))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean concurrent() {
        return kind == Kind.CONCURRENT || kind == Kind.ORDER;
    }

    private static Defect read(Path jar) {
        try (JarFile file = new JarFile(jar.toFile())) {
            return of(jar, file.getManifest().getMainAttributes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Defect of(Path jar, Attributes header) {
        String file = jar.getFileName().toString();
        Kind kind = Words.parse(Kind.class, field(header, "Kind"))
                .orElseThrow(
                        () -> new IllegalArgumentException("Kind must be sequential, spinning, concurrent or order"));
        return new Defect(
                file.substring(0, file.length() - SUFFIX.length()),
                Profile.parse(field(header, "Reference")),
                kind,
                field(header, "Summary"),
                jar);
    }

    private static String field(Attributes header, String name) {
        String value = header.getValue(name);
        if (value == null) {
            throw new IllegalArgumentException("the header has no " + name);
        }
        return value.strip();
    }
}
