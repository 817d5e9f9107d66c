package dev.arccheck.spec.trace;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Release;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the text form of a trace. Whether the trace is defined is a later question, which the model answers. */
public final class TraceParser {
    static final String DEFAULT_INDEX = "i";
    static final List<String> KEYWORDS =
            List.of("onDealloc", "onInitialize", "onDestruct", "repeat", "parallel", "thread", "requires", "misuse");

    private final Iterator<Statement> statements;
    private @Nullable Scope scope;
    private int stepsRead;

    private TraceParser(String text) {
        statements = Statement.split(text);
    }

    public static Trace parse(String text) {
        TraceParser parser = new TraceParser(text.contains(StoredText.SEAL) ? StoredText.migrated(text) : text);
        List<Step> steps = parser.block(null, 0);
        return new Trace(parser.scope == null ? Scope.ANY : parser.scope, steps);
    }

    public static Trace read(Path file) throws IOException {
        return parse(text(file));
    }

    /** Reads UTF-8, or UTF-16 with a byte-order mark, as PowerShell saves it. */
    public static String text(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(Limits.FILE_BYTES + 1);
        }
        if (bytes.length > Limits.FILE_BYTES) {
            throw new InvalidTraceException(0, "larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB");
        }
        boolean utf16 = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe;
        String text = new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new InvalidTraceException(0, "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
        }
        return text;
    }

    private List<Step> block(@Nullable Statement opener, int depth) {
        List<Step> steps = new ArrayList<>();
        each(opener, depth, statement -> {
            if (!statement.is("requires")) {
                steps.add(step(statement, depth));
            } else if (depth == 0 && steps.isEmpty() && scope == null && !statement.opens()) {
                scope = scope(statement);
            } else {
                throw statement.invalid("a trace has one requires line, before its first step");
            }
        });
        return steps;
    }

    /** Reads statements up to the brace that closes {@code opener}, or to the end of the text if there is none. */
    private void each(@Nullable Statement opener, int depth, Consumer<Statement> reader) {
        if (opener != null && !opener.opens()) {
            throw opener.invalid(opener.words().get(0) + " needs '{' on the same line");
        }
        if (opener != null && depth > Limits.NESTING) {
            throw opener.invalid("blocks nest deeper than the limit of " + Limits.NESTING);
        }
        while (statements.hasNext()) {
            Statement statement = statements.next();
            if (!statement.closes()) {
                if (!statement.is("requires") && ++stepsRead > Limits.STEPS) {
                    throw Unroller.tooLong(statement.line());
                }
                reader.accept(statement);
            } else if (opener != null) {
                return;
            } else {
                throw statement.invalid("'}' closes no block");
            }
        }
        if (opener != null) {
            throw opener.invalid("this block is never closed");
        }
    }

    private Step step(Statement statement, int depth) {
        List<String> arguments = statement.arguments();
        for (Callback callback : Callback.values()) {
            if (statement.is(callback.keyword())) {
                if (arguments.size() != 1) {
                    throw statement.invalid("write it as: " + callback.keyword() + " OBJECT {");
                }
                return new Step.Hook(
                        callback,
                        CallParser.name(statement, arguments.get(0)),
                        block(statement, depth + 1),
                        statement.line());
            }
        }
        if (statement.is("repeat")) {
            String index = arguments.size() == 2 ? arguments.get(1) : DEFAULT_INDEX;
            if (arguments.isEmpty() || arguments.size() > 2 || !index.matches("[a-zA-Z]+")) {
                throw statement.invalid("write it as: repeat COUNT [INDEX] {");
            }
            int count = (int) statement.number(arguments.get(0), Limits.STEPS);
            return new Step.Repeat(count, index, block(statement, depth + 1), statement.line());
        }
        if (statement.is("parallel")) {
            if (depth > 0) {
                throw statement.invalid("a parallel block cannot stand inside another block");
            }
            return parallel(statement, depth + 1);
        }
        if (statement.is("thread")) {
            throw statement.invalid("a thread belongs directly inside a parallel block");
        }
        return CallParser.parse(statement);
    }

    private Step parallel(Statement opener, int depth) {
        if (!opener.arguments().isEmpty()) {
            throw opener.invalid("write it as: parallel {");
        }
        List<List<Step>> threads = new ArrayList<>();
        List<String> schedule = new ArrayList<>();
        each(opener, depth, statement -> {
            if (statement.is("thread") && statement.arguments().isEmpty()) {
                threads.add(block(statement, depth + 1));
            } else if (statement.is("schedule") && !statement.opens()) {
                schedule.addAll(statement.arguments());
            } else {
                throw statement.invalid("a parallel block holds only threads, each written as: thread {");
            }
        });
        return new Step.Parallel(threads, schedule.isEmpty() ? null : String.join(" ", schedule), opener.line());
    }

    private static Scope scope(Statement statement) {
        List<String> words = new ArrayList<>(statement.arguments());
        List<Level> levels = take(words, Level.values());
        Scope scope = new Scope(
                levels.isEmpty() ? Level.ARC : Collections.max(levels),
                take(words, Release.values()),
                take(words, Architecture.values()));
        if (!words.isEmpty()) {
            String known = Stream.of(Level.values(), Release.values(), Architecture.values())
                    .flatMap(Stream::of)
                    .map(Object::toString)
                    .collect(joining(", "));
            throw statement.invalid(Statement.quote(words.get(0))
                    + " is not a level, a release or an architecture; choose from " + known);
        }
        return scope;
    }

    private static <E> List<E> take(List<String> words, E[] constants) {
        return Stream.of(constants)
                .filter(constant -> words.removeIf(constant.toString()::equalsIgnoreCase))
                .toList();
    }
}
