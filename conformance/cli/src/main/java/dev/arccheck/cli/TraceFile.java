package dev.arccheck.cli;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Files;
import java.nio.file.Path;

/** A valid trace that the user gave, with the text that its line numbers refer to. */
record TraceFile(Path path, Trace trace, String text) {
    static TraceFile read(Path path) {
        Path setAside = path.resolveSibling("../earlier")
                .resolve(String.valueOf(path.getFileName()))
                .normalize();
        if (Files.notExists(path) && Files.exists(setAside)) {
            throw new SetupException(path + ": a later run has moved it to " + setAside);
        }
        return Input.read(path, text -> {
            Trace trace = TraceParser.parse(text);
            if (trace.steps().isEmpty()) {
                throw new InvalidTraceException(0, "holds no steps");
            }
            ValidTrace.of(trace);
            return new TraceFile(path, trace, text);
        });
    }
}
