package dev.arccheck.cli;

import dev.arccheck.cli.output.OwnFile;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads the user's files. Whatever is wrong with one comes out as file, line and reason. */
final class Input {
    private Input() {}

    static <T> T read(Path path, Function<String, T> parser) {
        try {
            return parser.apply(TraceParser.text(path));
        } catch (InvalidTraceException e) {
            throw new SetupException(e.in(path.toString()));
        } catch (IOException e) {
            throw new SetupException(path + ": cannot be read: " + OwnFile.reason(e));
        }
    }
}
