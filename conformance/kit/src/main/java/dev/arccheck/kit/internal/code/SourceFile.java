package dev.arccheck.kit.internal.code;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/** The lines of one source file that have code, by number. */
public record SourceFile(String path, SortedMap<Integer, SourceLine> lines) {
    /** A function, and its first line. */
    public record Function(String name, int line, boolean ran) {}

    /** Lines of one function that never ran, with none between them that did. {@code lines} counts those with code. */
    public record Stretch(SourceFile file, String function, int from, int to, int lines) {}

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Of the functions that were entered. */
    public Tally enteredLines() {
        return Tally.of(entered().map(SourceLine::ran));
    }

    public Tally allLines() {
        return Tally.of(lines.values().stream().map(SourceLine::ran));
    }

    /** Of the functions that were entered. Each side of a branch counts as one. */
    public Tally branches() {
        return entered().map(SourceLine::sides).reduce(Tally.NONE, Tally::plus);
    }

    private Stream<SourceLine> entered() {
        return lines.values().stream().filter(SourceLine::isEntered);
    }

    public List<Function> functions() {
        Map<String, Function> byName = new LinkedHashMap<>();
        lines.forEach((number, line) -> byName.merge(
                line.function(),
                new Function(line.function(), number, line.ran()),
                (first, later) -> new Function(first.name(), first.line(), first.ran() || later.ran())));
        return List.copyOf(byName.values());
    }

    /** Those of the functions that were entered. */
    public List<Stretch> neverRun() {
        List<Stretch> stretches = new ArrayList<>();
        Stretch open = null;
        for (Map.Entry<Integer, SourceLine> entry : lines.entrySet()) {
            SourceLine line = entry.getValue();
            if (line.ran() || !line.isEntered()) {
                open = null;
            } else if (open != null && open.function().equals(line.function())) {
                open = new Stretch(this, open.function(), open.from(), entry.getKey(), open.lines() + 1);
                stretches.set(stretches.size() - 1, open);
            } else {
                open = new Stretch(this, line.function(), entry.getKey(), entry.getKey(), 1);
                stretches.add(open);
            }
        }
        return stretches;
    }
}
