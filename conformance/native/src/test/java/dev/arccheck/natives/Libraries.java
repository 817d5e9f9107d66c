package dev.arccheck.natives;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the driver, with every warning an error, and variants of the mock runtime for it to load. */
final class Libraries {
    private static final List<String> STRICT = List.of("cc", "-Wall", "-Wextra", "-Werror");
    private static final Path FOLDER = Path.of("target", "native").toAbsolutePath();
    private static final String SOURCES = "src/test/resources/dev/arccheck/natives/";
    private static final Map<List<String>, Path> BUILT = new HashMap<>();

    static final Path DRIVER = driver();

    private Libraries() {}

    static Path driver(String... flags) {
        return new DriverCache(
                        FOLDER, Stream.concat(STRICT.stream(), Stream.of(flags)).toList())
                .driver();
    }

    static Target open(Path library) {
        return LibraryFactory.open(DRIVER, library);
    }

    static Target mock(String fault) {
        return mock(fault, "MUTEX");
    }

    static Target mock(String fault, String lock, String... flags) {
        return open(build(fault, lock, flags));
    }

    /** A correct runtime that does something unusual. */
    static Target withHabit(String habit) {
        return mock("NONE", "MUTEX", "-DHABIT=" + habit);
    }

    static Path build(String fault, String lock, String... flags) {
        List<String> options = new ArrayList<>(List.of("-DFAULT=" + fault, "-DLOCK=" + lock, SOURCES + "mock.c"));
        options.addAll(List.of(flags));
        return BUILT.computeIfAbsent(options, Libraries::compile);
    }

    /** A library that forwards {@code objc_retain} to the one at {@code inner}, and links the others. */
    static Path forwarder(Path inner, Path... linked) {
        List<String> options =
                new ArrayList<>(List.of("-DINNER=\"" + inner + "\"", SOURCES + "forwarder.c", "-Wl,--no-as-needed"));
        Stream.of(linked).map(Path::toString).forEach(options::add);
        return BUILT.computeIfAbsent(options, Libraries::compile);
    }

    private static Path compile(List<String> options) {
        Path library = FOLDER.resolve("libmock " + BUILT.size() + ".so");
        List<String> command = new ArrayList<>(STRICT);
        command.addAll(List.of("-O1", "-shared", "-fPIC", "-o", library.toString()));
        command.addAll(options);
        try {
            Process cc = new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(cc.getInputStream().readAllBytes(), UTF_8);
            assertThat(cc.onExit().join().exitValue()).as(output).isZero();
            return library;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
