package dev.arccheck.kit.internal.report;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.model.Breach;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Failures, for a terminal or an assertion. */
public final class FailureText {
    /** The order in which the failures of one rule are shown. */
    public static final Comparator<Failure> SMALLEST_FIRST = Comparator.comparing(
                    (Failure failure) -> failure.trace().size())
            .thenComparing(failure -> failure.trace().isConcurrent());

    public static final String DEPENDS_ON_ADDRESSES =
            "It depends on addresses: with its blocks elsewhere the trace passes, so a step may be there only to move one.";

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

    /** Some of a run's failures of one rule: the smallest few in full, with their replay commands and the rest of their causes. */
    public static String of(Result result, List<Failure> failures, Function<Failure, String> replay) {
        List<Failure> sorted = failures.stream().sorted(SMALLEST_FIRST).toList();
        List<Failure> others = sorted.stream().skip(MOST_IN_FULL).toList();
        return sorted.stream()
                        .limit(MOST_IN_FULL)
                        .map(failure -> of(failure) + "  replay    " + replay.apply(failure) + "\n"
                                + sameCause(failure, result.causeOf(failure)))
                        .collect(joining("\n"))
                + list("Also broken by " + Text.count(others.size(), "other trace"), others);
    }

    private static String sameCause(Failure failure, Cause cause) {
        return failure.equals(cause.lead())
                ? list("The same cause shows in " + Text.count(cause.others().size(), "other trace"), cause.others())
                : list("It has the same cause as", List.of(cause.lead()));
    }

    private static String list(String heading, List<Failure> failures) {
        return failures.isEmpty()
                ? ""
                : "\n  " + heading + (failures.size() > MOST_OTHERS ? ", among them:\n" : ":\n")
                        + failures.stream()
                                .limit(MOST_OTHERS)
                                .map(other ->
                                        "    " + other.id() + "  " + Text.shortened(oneLine(other), BRIEF_TRACE) + "\n")
                                .collect(joining());
    }

    /** The trace on one line, without its schedule. */
    public static String oneLine(Failure failure) {
        return failure.trace()
                .toString()
                .lines()
                .map(String::strip)
                .filter(step -> !step.startsWith("schedule "))
                .collect(joining("; "))
                .replace("{;", "{")
                .replace("; }", " }");
    }

    /** The stale reads and spurious failures that the failure took, in several lines. */
    public static Optional<String> because(Failure failure) {
        return Optional.of(failure.history().stream()
                        .flatMap(event -> Breach.cause(event).stream())
                        .map(Text::line)
                        .collect(joining("\n")))
                .filter(words -> !words.isEmpty());
    }

    /** What ran the threads, if the failure is a race's. */
    public static Optional<String> finder(Failure failure) {
        return Optional.ofNullable(failure.exploration().finder()).map(Finder::words);
    }

    private static String text(Failure failure, List<Listing.Line> listing) {
        return "FAILED " + failure.rule() + ": " + failure.rule().statement() + "\n\n"
                + listing.stream().map(FailureText::line).collect(joining()) + "\n"
                + RaceTable.of(failure).map(FailureText::columns).orElse("")
                + "  expected  " + Text.line(failure.violation().expected()) + "\n"
                + "  actual    "
                + actual(failure).replace("\n", "\n" + " ".repeat("  actual    ".length()))
                + "\n"
                + because(failure)
                        .map(words ->
                                "  because   " + words.replace("\n", "\n" + " ".repeat("  because   ".length())) + "\n")
                        .orElse("")
                + finder(failure).map(words -> "  found by  " + words + "\n").orElse("")
                + failure.exploration().stacks().stream()
                        .map(stack -> stack(stack, failure.trace().isConcurrent()))
                        .collect(joining())
                + (failure.exploration().dependsOnAddresses() ? "  note      " + DEPENDS_ON_ADDRESSES + "\n" : "")
                + "  hint      " + failure.rule().hint() + "\n";
    }

    private static String stack(CallStack stack, boolean withThread) {
        return "  where     " + stack.heading(withThread) + "\n"
                + StackLine.of(stack).stream()
                        .map(line -> "              " + line.text() + "\n")
                        .collect(joining());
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

    /** What the target did. Only a missing order is put in several lines by arccheck. In any other, a line break is the target's. */
    public static String actual(Failure failure) {
        Breach breach = failure.violation().breach();
        return breach instanceof Breach.MissingOrder || breach instanceof Breach.DataRace
                ? breach.actual().lines().map(Text::line).collect(joining("\n"))
                : Text.line(breach.actual());
    }
}
