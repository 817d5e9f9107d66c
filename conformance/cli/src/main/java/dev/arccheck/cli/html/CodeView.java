package dev.arccheck.cli.html;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.SourceFile;
import dev.arccheck.kit.internal.code.SourceLine;
import dev.arccheck.kit.internal.code.Sources;
import dev.arccheck.kit.internal.report.CoverageText;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of report.html that shows the runtime's source, with each line marked. */
record CodeView(
        String reached, List<Note> notes, List<Link> neverRun, List<FileView> files, List<BareRow> withoutLines) {
    /** With the widest lines, this much source is about 3 MB of the page. */
    private static final int MOST_LINES = 10_000;

    private static final int WIDEST_LINE = 200;
    private static final int MOST_ROWS = 200;
    private static final int MOST_LINKS = 12;

    /** How many lines are shown on each side of a function that was entered, in a file too long to show whole. */
    private static final int CONTEXT = 3;

    private static final int LONGEST_WHOLE_FILE = 1_500;

    record Note(String label, String value) {}

    record Link(String id, String text) {}

    record FileView(
            String name,
            String path,
            String lines,
            String branches,
            String allLines,
            List<LineView> source,
            String whyNoSource) {}

    /** {@code kind} is never, run or paused, or else empty for a line with no code. {@code id} is empty unless a link leads here. */
    record LineView(int number, String id, String kind, String branches, boolean followsGap, String text) {}

    record BareRow(String name, String instructions, String branches) {}

    static CodeView of(Result result) {
        CodeCoverage code = requireNonNullElse(result.code(), new CodeCoverage(List.of(), List.of()));
        List<SourceFile.Stretch> stretches =
                code.neverRun().stream().limit(MOST_LINKS).toList();
        List<FileView> files = new ArrayList<>();
        int linesLeft = MOST_LINES;
        // The files that most of the check went into come first, and are sure of their place.
        for (SourceFile file : code.files().stream()
                .sorted(Comparator.comparing(file -> -file.enteredLines().reached()))
                .limit(MOST_ROWS)
                .toList()) {
            files.add(view(file, stretches, linesLeft));
            linesLeft -= files.get(files.size() - 1).source().size();
        }
        return new CodeView(
                String.join(", ", CoverageText.reached(result))
                        + (result.stoppedEarly() ? "; " + Summary.STOPPED_EARLY : ""),
                Stream.of(
                                note("never called", CoverageText.neverCalledItems(result)),
                                note("never raced", CoverageText.neverRaced(result)),
                                note(
                                        "never entered",
                                        code.neverEntered().stream()
                                                .map(CoverageText::function)
                                                .toList()))
                        .filter(note -> !note.value().isEmpty() && !result.stoppedEarly())
                        .toList(),
                IntStream.range(0, stretches.size())
                        .mapToObj(i -> new Link(id(i), CoverageText.stretch(stretches.get(i))))
                        .toList(),
                files,
                code.withoutLines().stream()
                        .limit(MOST_ROWS)
                        .map(function -> new BareRow(
                                CoverageText.function(function.name()),
                                CoverageText.share(function.instructions(), "instructions"),
                                CoverageText.share(function.branches(), "branches")))
                        .toList());
    }

    public boolean hasFiles() {
        return !files.isEmpty();
    }

    public boolean hasBareFunctions() {
        return !withoutLines.isEmpty();
    }

    private static Note note(String label, List<String> items) {
        return new Note(label, Text.line(String.join(", ", items)));
    }

    private static String id(int stretch) {
        return "never-run-" + (stretch + 1);
    }

    private static FileView view(SourceFile file, List<SourceFile.Stretch> linked, int room) {
        Optional<List<String>> text = Sources.text(file);
        List<LineView> lines = text.map(found -> lines(file, found, linked)).orElse(List.of());
        return new FileView(
                Text.line(file.name()),
                Text.line(file.path()),
                CoverageText.share(file.enteredLines(), "lines"),
                CoverageText.share(file.branches(), "branches"),
                CoverageText.share(file.allLines(), "lines"),
                lines.size() <= room ? lines : List.of(),
                text.isEmpty()
                        ? "The source is not at this path, or is not the one that was compiled."
                        : lines.size() <= room ? "" : "The page has no room for it. lcov.info has every line.");
    }

    private static List<LineView> lines(SourceFile file, List<String> text, List<SourceFile.Stretch> linked) {
        Map<Integer, String> ids = new HashMap<>();
        IntStream.range(0, linked.size())
                .filter(i -> linked.get(i).file().path().equals(file.path()))
                .forEach(i -> ids.put(linked.get(i).from(), id(i)));
        List<LineView> lines = new ArrayList<>();
        for (int number = 1, last = 0; number <= text.size(); number++) {
            if (text.size() <= LONGEST_WHOLE_FILE
                    || file.lines().subMap(number - CONTEXT, number + CONTEXT + 1).values().stream()
                            .anyMatch(SourceLine::isEntered)) {
                SourceLine line = file.lines().get(number);
                lines.add(new LineView(
                        number,
                        ids.getOrDefault(number, ""),
                        line == null ? "" : !line.ran() ? "never" : line.wasPaused() ? "paused" : "run",
                        line == null || !line.ran() || line.sides().missed() == 0
                                ? ""
                                : line.sides().reached() + "/" + line.sides().all(),
                        number > last + 1,
                        Text.line(Text.shortened(text.get(number - 1).replace("\t", "    "), WIDEST_LINE))));
                last = number;
            }
        }
        return lines;
    }
}
