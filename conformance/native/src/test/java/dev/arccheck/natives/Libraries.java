package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.natives.protocol.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the driver, with every warning an error, and variants of the mock runtime for it to load. */
final class Libraries {
    private static final List<String> STRICT = List.of("-Wall", "-Wextra", "-Werror");
    private static final Path FOLDER = Path.of("target", "native").toAbsolutePath();
    private static final String SOURCES = "src/test/resources/dev/arccheck/natives/";
    private static final Map<List<String>, Path> BUILT = new HashMap<>();

    /** A call of a wrapped function makes the link fail. Only a later glibc than the driver supports has these. */
    static final Path DRIVER = driver("-Wl,--wrap=gettid,--wrap=tgkill,--wrap=memfd_create");

    private Libraries() {}

    /** It takes none of the short cuts: it tries every point, and forks for every run. */
    static Path plainDriver() {
        return driver("-DPRUNES=false", "-DRESETS=false");
    }

    static Path driver(String... flags) {
        return driverFrom(Stream.concat(Stream.of("cc"), Stream.of(flags)).toList());
    }

    static Path driverFrom(List<String> compiler) {
        return driverFrom(compiler, false);
    }

    static Path driverFrom(List<String> compiler, boolean portable) {
        return new DriverCache(
                        FOLDER,
                        Stream.concat(compiler.stream(), STRICT.stream()).toList(),
                        portable)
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

    /** The mock, compiled to call the hooks and linked without the sanitizer's library. */
    static Path instrumented(String compiler, String fault, String lock, String habit) {
        List<String> options = List.of("-DFAULT=" + fault, "-DLOCK=" + lock, "-DHABIT=" + habit, SOURCES + "mock.c");
        return BUILT.computeIfAbsent(
                Stream.concat(Stream.of(compiler), options.stream()).toList(), unused -> {
                    Path object = output("o");
                    // gcc warns that the sanitizer's own library does not understand fences.
                    run(List.of(compiler, "-c", "-fsanitize=thread", "-Wno-tsan", "-o", object.toString()), options);
                    return link(compiler, List.of(object.toString()));
                });
    }

    static Path compile(List<String> options) {
        return link("cc", options);
    }

    private static Path link(String compiler, List<String> options) {
        Path library = output("so");
        run(List.of(compiler, "-shared", "-o", library.toString()), options);
        return library;
    }

    /** The name has the process id, because two test JVMs share the folder. */
    private static Path output(String extension) {
        return FOLDER.resolve(
                "libmock %d-%d.%s".formatted(ProcessHandle.current().pid(), BUILT.size(), extension));
    }

    private static void run(List<String> compiler, List<String> options) {
        Tool cc = Tool.run(Stream.of(compiler, STRICT, List.of("-O1", "-g", "-fPIC"), options)
                .flatMap(List::stream)
                .toList());
        assertThat(cc.status()).as(cc.output()).isZero();
    }

    /** An adapter, compiled as the command line does it. */
    static Target adapter(Path source, String... flags) {
        return open(AdapterSource.compile(
                source, Stream.concat(STRICT.stream(), Stream.of(flags)).toList()));
    }

    static Target counting(String quirk) {
        return adapter(resource("counting.c"), "-Wno-use-after-free", "-DQUIRK=" + quirk);
    }

    static void cc(String... arguments) {
        run(List.of("cc"), List.of(arguments));
    }

    static Path resource(String name) {
        return Path.of(SOURCES, name);
    }
}
