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
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compiles the C driver on first use, and keeps it under a name that depends on its sources.
 *
 * @param compiler the C compiler, with any flags beyond those that the driver needs
 * @param wantsPortable whether to build only the sequential core, even where the whole driver would compile
 */
record DriverCache(Path folder, List<String> compiler, boolean wantsPortable) {
    /** The folders that need nothing but POSIX, and the one that takes the place of all the others. */
    private static final Pattern PORTABLE = Pattern.compile("(base|protocol|runtime|portable)/(?!libc\\.c).*");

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
        return new DriverCache(
                caches.resolve("arccheck"), List.of("cc"), "1".equals(environment.get("ARCCHECK_PORTABLE")));
    }

    Path driver() {
        if (System.getProperty("os.name").startsWith("Windows")) {
            throw new SetupException("checking a shared library needs Linux, macOS or another POSIX system");
        }
        try {
            Map<String, String> sources = Resources.read(DriverCache.class, "driver");
            sources.put(OperationTable.FILE, OperationTable.source());
            String inputs = List.of(sources, compiler, wantsPortable, FLAGS, System.getProperty("os.arch"))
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
        if (!attributes.owner().equals(self())
                || attributes.permissions().contains(GROUP_WRITE)
                || attributes.permissions().contains(OTHERS_WRITE)) {
            throw new SetupException("other users can write to " + folder
                    + ", so arccheck will not run its driver from there; remove it, or set XDG_CACHE_HOME");
        }
        return folder;
    }

    /** A user id need not have a name to look it up by. */
    private static UserPrincipal self() throws IOException {
        try (TempFolder own = TempFolder.create()) {
            return Files.getOwner(own.folder());
        }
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
            boolean isPortable = wantsPortable || !hasGlibc(scratch);
            sources.keySet().stream()
                    .filter(name -> name.endsWith(".c"))
                    .filter(name -> isPortable ? PORTABLE.matcher(name).matches() : !name.startsWith("portable/"))
                    .forEach(command::add);
            if (!isPortable) {
                command.add("-Wl,-z,now");
            }
            command.addAll(FLAGS);
            compile(new ProcessBuilder(command).directory(scratch.toFile()));
            Files.move(scratch.resolve("a.out"), driver, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private boolean hasGlibc(Path sources) {
        List<String> command = Stream.concat(compiler.stream(), Stream.of("-E", "-D_GNU_SOURCE", "-I.", "base/libc.c"))
                .toList();
        return Tool.run(new ProcessBuilder(command).directory(sources.toFile())).status() == 0;
    }

    private void compile(ProcessBuilder builder) {
        Tool cc = Tool.run(builder);
        if (cc.status() == Tool.NOT_FOUND) {
            throw new SetupException("checking a shared library needs a C compiler, and '" + compiler.get(0)
                    + "' is not on the PATH. Install gcc or clang, with the C library's headers"
                    + " (on Debian: apt install gcc libc6-dev)");
        } else if (cc.status() != 0) {
            throw new SetupException(
                    compiler.get(0) + " could not compile the driver, which needs the C library's headers"
                            + " (on Debian: libc6-dev). It said:\n" + cc.output());
        }
    }
}
