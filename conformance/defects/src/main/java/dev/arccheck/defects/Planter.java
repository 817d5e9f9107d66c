package dev.arccheck.defects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.arccheck.spec.Profile;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The build step that turns each patch into a jar: the reference's classes, with the patched files compiled anew. */
public final class Planter {
    /** The manifest attribute that tells whether a jar is up to date. */
    private static final String CHECKSUM = "Inputs-Checksum";

    private final Path root;
    private final MemoryCompiler compiler;
    private final Map<String, byte[]> reference = new TreeMap<>();

    Planter(Path root) throws IOException {
        this.root = root;
        Path classes = root.resolve("reference/target/classes");
        this.compiler = new MemoryCompiler(List.of(classes, homeOf(Profile.class), homeOf(Nullable.class)));
        for (Path file : filesIn(classes, "")) {
            reference.put(
                    classes.relativize(file).toString().replace(File.separatorChar, '/'), Files.readAllBytes(file));
        }
    }

    /** Takes the checkout's root, the folder of patches, and the folder for the jars. */
    public static void main(String[] args) throws IOException {
        new Planter(Path.of(args[0])).plantAll(Path.of(args[1]), Path.of(args[2]));
    }

    void plantAll(Path patches, Path jars) throws IOException {
        Set<Path> orphans = new HashSet<>(filesIn(Files.createDirectories(jars), ".jar"));
        for (Path patch : filesIn(patches, ".patch")) {
            Path jar = jars.resolve(patch.getFileName().toString().replaceFirst("patch$", "jar"));
            orphans.remove(jar);
            try {
                plant(Files.readString(patch), jar);
            } catch (IOException | IllegalArgumentException e) {
                throw new IllegalArgumentException(patch + ": " + e.getMessage(), e);
            }
        }
        for (Path orphan : orphans) {
            if (checksumOf(orphan) != null) {
                Files.delete(orphan);
            }
        }
    }

    private void plant(String text, Path jar) throws IOException {
        String checksum = checksumWith(text);
        if (Files.exists(jar) && checksum.equals(checksumOf(jar))) {
            return;
        }
        PatchFile patch = PatchFile.parse(text);
        Manifest manifest = patch.manifest();
        Defect unused = Defect.of(jar, manifest.getMainAttributes()); // refuses a bad header
        manifest.getMainAttributes().putValue(CHECKSUM, checksum);
        Map<String, byte[]> entries = new TreeMap<>(reference);
        entries.putAll(compiler.compile(patch.applyIn(root)));
        write(jar, manifest, entries);
    }

    private String checksumWith(String patch) {
        CRC32 crc = new CRC32();
        reference.values().forEach(crc::update);
        crc.update(patch.getBytes(UTF_8));
        return Long.toHexString(crc.getValue());
    }

    private static @Nullable String checksumOf(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            return manifest == null ? null : manifest.getMainAttributes().getValue(CHECKSUM);
        }
    }

    private static void write(Path jar, Manifest manifest, Map<String, byte[]> entries) throws IOException {
        Path partial = jar.resolveSibling(jar.getFileName() + ".part");
        try (JarOutputStream out =
                new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path homeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static List<Path> filesIn(Path directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
