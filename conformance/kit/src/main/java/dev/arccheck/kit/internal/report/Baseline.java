package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.triage.ListedFailure;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.StoredText;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of known failures, and its text form. People keep these files for years, so the first line is a version. */
public record Baseline(List<Entry> entries) {
    public static final Baseline NONE = new Baseline(List.of());

    /** The text of a baseline with no entries. Each entry's text is appended to it. */
    public static final String HEADER = "arccheck baseline 1\n";

    private static final Pattern VERSION = Pattern.compile("(?i)arccheck +baseline +(\\S+)");
    private static final Pattern FAILURE = Pattern.compile("(?i)failure(?::| |$) *(.*)");
    private static final Pattern REASON = Pattern.compile("(?is)reason(?::| |$) *(.*)");
    private static final Pattern ID = Pattern.compile("(.+)-[0-9a-f]{8}");
    private static final Pattern SPACE = Pattern.compile("[\\h\\uFEFF]");

    /** A known failure. It keeps its trace, so that a run can tell whether it still fails. */
    public record Entry(String id, String reason, Trace trace) {
        ListedFailure listed() {
            return new ListedFailure(id, trace);
        }

        public String text() {
            return "\nfailure " + id + "\n" + ("reason " + Text.line(reason)).strip() + "\n"
                    + trace.toString().indent(2);
        }
    }

    /** The entries whose traces can be run. */
    public List<ListedFailure> listed() {
        return entries.stream()
                .filter(entry -> ValidTrace.isValid(entry.trace()))
                .map(Entry::listed)
                .toList();
    }

    /** Whether the word has the form of a failure's id, with a rule that exists. */
    public static boolean isId(String word) {
        Matcher id = ID.matcher(word);
        return id.matches() && Rule.withId(id.group(1)).isPresent();
    }

    /**
     * Reads the text form.
     *
     * @throws InvalidTraceException with the line of this text, if it or one of its traces is not valid
     */
    public static Baseline parse(String text) {
        List<String> lines = text.lines()
                .map(line -> SPACE.matcher(line).replaceAll(" ").strip())
                .toList();
        List<Entry> entries = new ArrayList<>();
        int start = afterHeader(lines);
        while (start < lines.size()) {
            int end = start + 1;
            while (end < lines.size() && !FAILURE.matcher(bare(lines.get(end))).matches()) {
                end++;
            }
            entries.add(entry(lines.subList(start, end), start + 1));
            start = end;
        }
        return new Baseline(List.copyOf(entries));
    }

    private static int afterHeader(List<String> lines) {
        int at = nextWords(lines, 0);
        Matcher version = VERSION.matcher(at < lines.size() ? bare(lines.get(at)) : "");
        if (!version.matches()) {
            throw new InvalidTraceException(
                    at < lines.size() ? at + 1 : 0, "not a baseline, which begins with '" + HEADER.strip() + "'");
        }
        if (!version.group(1).equals("1")) {
            throw new InvalidTraceException(
                    at + 1, "this arccheck reads baselines of version 1, not " + Text.line(version.group(1)));
        }
        return nextWords(lines, at + 1);
    }

    private static int nextWords(List<String> lines, int from) {
        int at = from;
        while (at < lines.size() && bare(lines.get(at)).isEmpty()) {
            at++;
        }
        return at;
    }

    private static String bare(String line) {
        return line.split("#", 2)[0].strip();
    }

    private static Entry entry(List<String> lines, int firstLine) {
        Matcher head = FAILURE.matcher(bare(lines.get(0)));
        if (!head.matches()) {
            throw new InvalidTraceException(firstLine, "an entry begins with: failure ID");
        }
        String id = head.group(1).toLowerCase(Locale.ROOT);
        if (!isId(id)) {
            throw new InvalidTraceException(
                    firstLine, "'" + Text.line(id) + "' is not a rule's id followed by '-' and 8 hex digits");
        }
        List<String> reasons = new ArrayList<>();
        StringBuilder steps = new StringBuilder();
        int stray = 0;
        int number = firstLine;
        for (String line : lines.subList(1, lines.size())) {
            number++;
            // A reason runs to the end of its line, so that it can name "bug #12".
            Matcher reason = REASON.matcher(line);
            if (reason.matches()) {
                stray = stray == 0 && !reasons.isEmpty() && !steps.toString().isBlank() ? number : stray;
                reasons.add(reason.group(1));
            } else {
                steps.append(line);
            }
            steps.append('\n');
        }
        try {
            return new Entry(id, String.join(" ", reasons).strip(), trace(id, steps.toString(), firstLine));
        } catch (InvalidTraceException e) {
            throw stray == 0 || e.line() < stray
                    ? e
                    : new InvalidTraceException(
                            stray,
                            "this reason has no 'failure ID' line above it; to drop an entry, delete its trace too");
        }
    }

    private static Trace trace(String id, String text, int linesBefore) {
        try {
            Trace trace = TraceParser.parse(StoredText.migrated(text));
            if (trace.steps().isEmpty()) {
                throw new InvalidTraceException(0, "this failure has no trace");
            }
            // The model refuses some uses of onInitialize and misuse that it admitted when version 1 was released. A
            // file that arccheck wrote with one of them still opens.
            boolean mayHaveBeenAdmitted = Failure.isIdOf(id, trace)
                    && trace.allSteps().stream()
                            .anyMatch(step -> step instanceof Step.Call call
                                    ? call.misuse()
                                    : step instanceof Step.Hook hook && hook.callback() == Callback.INITIALIZE);
            if (!mayHaveBeenAdmitted) {
                ValidTrace.of(trace);
            }
            return trace.numbered();
        } catch (InvalidTraceException e) {
            throw new InvalidTraceException(linesBefore + Math.max(0, e.line()), String.valueOf(e.getMessage()));
        }
    }
}
