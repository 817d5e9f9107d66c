package dev.arccheck.cli;

import dev.arccheck.kit.target.SetupException;
import dev.arccheck.model.validity.Ownership;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A valid trace that the user gave, with the text that its line numbers refer to. */
record TraceFile(Path path, Trace trace, String text) {
    static TraceFile read(Path path) {
        try {
            String text = TraceParser.text(path);
            Trace trace = TraceParser.parse(text);
            Ownership.check(trace);
            return new TraceFile(path, trace, text);
        } catch (InvalidTraceException e) {
            throw new SetupException(e.in(path.toString()));
        } catch (NoSuchFileException e) {
            throw new SetupException(path + ": no such file");
        } catch (IOException e) {
            throw new SetupException(path + ": cannot be read: " + e.getMessage());
        }
    }
}
