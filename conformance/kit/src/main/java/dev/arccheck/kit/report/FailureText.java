package dev.arccheck.kit.report;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Signature;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** Failures, for a terminal or an assertion. */
public final class FailureText {
    /** The order in which the failures of one rule are shown. */
    public static final Comparator<Failure> SMALLEST_FIRST = Comparator.comparing(
                    (Failure failure) -> failure.trace().size())
            .thenComparing(failure -> failure.trace().isConcurrent());

    private static final int MOST_IN_FULL = 3;
    private static final int MOST_OTHERS = 5;
    private static final int BRIEF_TRACE = 110;
    private static final int COLUMN_GAP = 4;

    private FailureText() {}

    /** The rule, the trace with the failing line marked, expected against actual, and the hint. */
    public static String of(Failure failure) {
        return text(failure, Listing.of(failure));
    }

    /** The same, showing the text that the trace was read from. */
    public static String of(Failure failure, String source) {
        return text(failure, Listing.of(failure, source));
    }

    /** The failures of one rule. One that has all the operations of a smaller one may share its cause, and is shown briefly. */
    public static String of(List<Failure> failures) {
        return of(failures, failure -> "");
    }

    /** The same, with the command that replays each that is shown in full, unless that is empty. */
    public static String of(List<Failure> failures, Function<Failure, String> replay) {
        List<Signature> shown = new ArrayList<>();
        List<Failure> others = new ArrayList<>();
        StringJoiner text = new StringJoiner("\n");
        for (Failure failure : failures.stream().sorted(SMALLEST_FIRST).toList()) {
            if (shown.size() == MOST_IN_FULL || Signature.explain(shown, failure)) {
                others.add(failure);
            } else {
                shown.add(Signature.of(failure));
                String command = replay.apply(failure);
                text.add(of(failure) + (command.isEmpty() ? "" : "  replay    " + command + "\n"));
            }
        }
        if (!others.isEmpty()) {
            text.add("  Also broken by " + Text.count(others.size(), "other trace")
                    + (others.size() > MOST_OTHERS ? ", among them:\n" : ":\n")
                    + others.stream()
                            .limit(MOST_OTHERS)
                            .map(other -> "    " + other.id() + "  " + brief(other) + "\n")
                            .collect(joining()));
        }
        return text.toString();
    }

    /** The trace on one line. */
    public static String brief(Failure failure) {
        String line = failure.trace()
                .toString()
                .lines()
                .map(String::strip)
                .filter(step -> !step.startsWith("schedule "))
                .collect(joining("; "))
                .replace("{;", "{")
                .replace("; }", " }");
        return Text.shortened(line, BRIEF_TRACE);
    }

    private static String text(Failure failure, List<Listing.Line> listing) {
        return "FAILED " + failure.rule() + ": " + failure.rule().statement() + "\n\n"
                + listing.stream().map(FailureText::line).collect(joining()) + "\n"
                + RaceTable.of(failure).map(FailureText::columns).orElse("")
                + "  expected  " + Text.line(failure.violation().expected()) + "\n"
                + "  actual    " + Text.line(failure.violation().actual()) + "\n"
                + "  hint      " + failure.rule().hint() + "\n";
    }

    private static String line(Listing.Line line) {
        return String.format(Locale.ROOT, "%s%3s  %s", margin(line.marked()), line.number(), line.text())
                        .stripTrailing()
                + "\n";
    }

    private static String margin(boolean marked) {
        return marked ? "  > " : "    ";
    }

    private static String columns(RaceTable table) {
        // A pause names a place in the runtime, which may be long. Alone in its row, it can overhang its column.
        int width = COLUMN_GAP
                + table.rows().stream()
                        .filter(row -> !row.pause())
                        .mapToInt(row -> cell(row).length())
                        .reduce("thread 1".length(), Math::max);
        StringBuilder heads = new StringBuilder(margin(false));
        for (int thread = 1; thread <= table.threads(); thread++) {
            heads.append(String.format(Locale.ROOT, "%-" + width + "s", "thread " + thread));
        }
        return heads.toString().stripTrailing() + "\n"
                + margin(false) + "-".repeat(width * table.threads() - COLUMN_GAP) + "\n"
                + table.rows().stream()
                        .map(row -> margin(row.marked()) + " ".repeat(width * (row.thread() - 1)) + cell(row) + "\n")
                        .collect(joining())
                + "\n";
    }

    private static String cell(RaceTable.Row row) {
        return "  ".repeat(row.depth()) + (row.pause() ? "~ " : "") + row.text();
    }
}
