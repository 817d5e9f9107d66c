package dev.arccheck.cli;

import dev.arccheck.model.validity.Ownership;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;

/** A valid trace that the user gave, with the text that its line numbers refer to. */
record TraceFile(Path path, Trace trace, String text) {
    static TraceFile read(Path path) {
        return Input.read(path, text -> {
            Trace trace = TraceParser.parse(text);
            if (trace.steps().isEmpty()) {
                throw new InvalidTraceException(0, "holds no steps");
            }
            Ownership.check(trace);
            return new TraceFile(path, trace, text);
        });
    }
}
