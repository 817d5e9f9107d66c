package dev.arccheck.natives;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.worker.TempFolder;
import dev.arccheck.natives.protocol.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** An adapter as a C or C++ file, to be compiled against the public header. */
final class AdapterSource {
    static final String INSTRUMENT = "-fsanitize=thread";

    private static final String HEADER = "arccheck.h";
    private static final Map<String, String> COMPILERS = Map.of("c", "cc", "cc", "c++", "cpp", "c++", "cxx", "c++");

    private AdapterSource() {}

    static boolean isSource(Path file) {
        return COMPILERS.containsKey(extension(file));
    }

    private static String extension(Path file) {
        return file.getFileName().toString().replaceFirst("^[^.]*$|.*\\.", "").toLowerCase(Locale.ROOT);
    }

    /**
     * Builds a library that lasts until this JVM exits. It is not cached, since what the source includes may change.
     *
     * @throws SetupException if the compiler is missing or complains
     */
    static Path compile(Path source, List<String> flags) {
        try {
            Path folder = TempFolder.create().folder();
            Path library = folder.resolve("adapter.so");
            Path header = Files.writeString(
                    folder.resolve(HEADER),
                    requireNonNull(Resources.read(AdapterSource.class, "driver/include")
                            .get(HEADER)));
            Stream.of(library, header).forEach(file -> file.toFile().deleteOnExit());

            String compiler = requireNonNull(COMPILERS.get(extension(source)));
            List<String> command = new ArrayList<>(
                    List.of(compiler, "-shared", "-fPIC", "-O1", "-g", "-I" + folder, "-o", library.toString()));
            // A function that is not declared would have its pointer cut to an int, and -x takes a name in any letter
            // case.
            command.addAll(
                    compiler.equals("cc")
                            ? List.of("-Werror=implicit-function-declaration", "-Werror=int-conversion", "-x", "c")
                            : List.of("-x", "c++"));
            command.addAll(List.of(source.toAbsolutePath().toString(), "-x", "none"));
            command.addAll(spelledOut(flags));
            command.addAll(Platform.CURRENT.adapterFlags());
            if (flags.contains(INSTRUMENT)) {
                // With -flto the code would be made as it is linked, which is without the flag.
                command.add("-fno-lto");
            }
            Tool cc = Tool.run(command);
            if (cc.status() != 0) {
                throw new SetupException(
                        cc.status() == Tool.NOT_FOUND
                                ? "compiling " + source + " needs '" + compiler
                                        + "', which is not on the PATH (on Debian: apt install build-essential)"
                                : compiler + " could not compile " + source + ". --cflags passes it flags. It said:\n"
                                        + cc.output());
            }
            return library;
        } catch (IOException e) {
            throw new ToolException("cannot write a temporary file", e);
        }
    }

    /** The loader has to find each library where the linker did, and the sanitizer's own must not be linked. */
    static List<String> spelledOut(List<String> flags) {
        List<String> words = new ArrayList<>();
        for (Iterator<String> rest = flags.iterator(); rest.hasNext(); ) {
            String flag = rest.next();
            spelledOut(flag.equals("-L") && rest.hasNext() ? flag + rest.next() : flag)
                    .forEach(words::add);
        }
        return words;
    }

    private static Stream<String> spelledOut(String flag) {
        if (flag.equals(INSTRUMENT)) {
            return Stream.of("-Wp," + flag);
        } else if (flag.matches("-L.+")) {
            return Stream.of(
                    flag,
                    "-Xlinker",
                    "-rpath",
                    "-Xlinker",
                    Path.of(flag.substring(2)).toAbsolutePath().toString());
        } else if (flag.matches("[^-].*\\.(so(\\.[0-9]+)*|dylib)")) {
            Path library = Path.of(flag).toAbsolutePath();
            return Stream.of(library.toString(), "-Xlinker", "-rpath", "-Xlinker", String.valueOf(library.getParent()));
        }
        return Stream.of(flag);
    }
}
