package dev.arccheck.natives;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.worker.TempFolder;
import dev.arccheck.natives.protocol.OperationTable;
import dev.arccheck.natives.protocol.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Compiles the C driver on first use, and keeps it under a name that depends on its sources.
 *
 * @param compiler the C compiler, with any flags beyond those that the driver needs
 */
record DriverCache(Path folder, List<String> compiler) {
    /** The driver defines malloc and the like: the library must see them, and the compiler must assume nothing. It also sets function pointers from {@code dlsym}. */
    private static final List<String> FLAGS = List.of(
            "-std=gnu11",
            "-D_GNU_SOURCE",
            "-I.",
            "-Iinclude",
            "-O2",
            "-fno-builtin",
            "-fno-strict-aliasing",
            "-pthread",
            "-rdynamic",
            "-Wl,-z,now",
            "-ldl");

    static DriverCache ofUser() {
        return ofUser(System.getenv(), System.getProperty("user.home"));
    }

    /** @param home is "?" for a user id that has no entry in the password file */
    static DriverCache ofUser(Map<String, String> environment, String home) {
        Path caches = Stream.of(
                        Path.of(environment.getOrDefault("XDG_CACHE_HOME", "")),
                        Path.of(home, ".cache"),
                        Path.of(environment.getOrDefault("HOME", ""), ".cache"))
                .filter(Path::isAbsolute)
                .findFirst()
                .orElseThrow(() -> new SetupException("this user has no home folder to keep the compiled driver in;"
                        + " set XDG_CACHE_HOME to the absolute path of a folder that you can write to"));
        return new DriverCache(caches.resolve("arccheck"), List.of("cc"));
    }

    Path driver() {
        String system = System.getProperty("os.name");
        if (!system.equals("Linux")) {
            throw new SetupException("checking a shared library needs Linux, and this is " + system);
        }
        try {
            Map<String, String> sources = Resources.read(DriverCache.class, "driver");
            sources.put(OperationTable.FILE, OperationTable.source());
            String inputs = List.of(sources, compiler, FLAGS, System.getProperty("os.arch"))
                    .toString();
            Path driver = privateFolder().resolve("driver-" + UUID.nameUUIDFromBytes(inputs.getBytes(UTF_8)));
            if (!Files.isExecutable(driver)) {
                build(sources, driver);
            }
            return driver;
        } catch (IOException e) {
            throw new SetupException("cannot keep the compiled driver in " + folder + " (" + e
                    + "); set XDG_CACHE_HOME to a folder that you can write to");
        }
    }

    /** What is in the folder gets run, so nobody else may be able to put anything there. */
    private Path privateFolder() throws IOException {
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        PosixFileAttributes attributes = Files.readAttributes(folder, PosixFileAttributes.class);
        if (!attributes.owner().equals(Files.getOwner(Path.of("/proc/self")))
                || attributes.permissions().contains(GROUP_WRITE)
                || attributes.permissions().contains(OTHERS_WRITE)) {
            throw new SetupException("other users can write to " + folder
                    + ", so arccheck will not run its driver from there; remove it, or set XDG_CACHE_HOME");
        }
        return folder;
    }

    /** Two workers may do this at once. Each builds apart, and the move is atomic. */
    private void build(Map<String, String> sources, Path driver) throws IOException {
        try (TempFolder build = new TempFolder(Files.createTempDirectory(folder, "build"))) {
            Path scratch = build.folder();
            List<String> command = new ArrayList<>(compiler);
            for (Map.Entry<String, String> source : sources.entrySet()) {
                Path file = scratch.resolve(source.getKey());
                Files.createDirectories(file.getParent());
                Files.writeString(file, source.getValue());
            }
            sources.keySet().stream().filter(name -> name.endsWith(".c")).forEach(command::add);
            command.addAll(FLAGS);
            compile(new ProcessBuilder(command).directory(scratch.toFile()));
            Files.move(scratch.resolve("a.out"), driver, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private void compile(ProcessBuilder builder) {
        Tool cc = Tool.run(builder);
        if (cc.status() == Tool.NOT_FOUND) {
            throw new SetupException("checking a shared library needs a C compiler, and '" + compiler.get(0)
                    + "' is not on the PATH. Install gcc or clang, with the C library's headers"
                    + " (on Debian: apt install gcc libc6-dev)");
        } else if (cc.status() != 0) {
            throw new SetupException(
                    compiler.get(0) + " could not compile the driver, which needs glibc and its headers"
                            + " (on Debian: libc6-dev). It said:\n" + cc.output());
        }
    }
}
