package dev.arccheck.kit.report;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.spec.Rule;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One failure, for a terminal or an assertion. */
public final class FailureText {
    private static final int MOST_LINES = 60;
    private static final int MOST_CLEAN_UP_LINES = 4;

    private FailureText() {}

    /** The rule, the trace with the failing line marked, expected against actual, and the hint. */
    public static String of(Failure failure, String source) {
        Rule rule = failure.rule();
        return "FAILED " + rule + ": " + rule.statement() + "\n\n"
                + listing(failure, source) + "\n"
                + "  expected  " + failure.violation().expected() + "\n"
                + "  actual    " + failure.violation().actual() + "\n"
                + "  hint      " + rule.hint() + "\n";
    }

    private static String listing(Failure failure, String source) {
        List<String> lines = source.lines().toList();
        int marked = failure.culprit().map(Step.Call::line).orElse(Step.CLEAN_UP);
        int end = Math.min(lines.size(), Math.max(MOST_LINES, marked > 0 ? marked + 2 : lines.size()));
        StringBuilder text = new StringBuilder();
        for (int number = Math.max(1, end - MOST_LINES + 1); number <= end; number++) {
            text.append(String.format(
                    Locale.ROOT, "  %s %3d  %s\n", number == marked ? ">" : " ", number, lines.get(number - 1)));
        }
        List<Step.Call> cleanUp = failure.history().stream()
                .limit(failure.violation().position() + 1L)
                .flatMap(event -> event instanceof Event.Call call
                                && call.thread() == 0
                                && call.step().line() == Step.CLEAN_UP
                        ? Stream.of(call.step())
                        : Stream.of())
                .toList();
        for (int i = Math.max(0, cleanUp.size() - MOST_CLEAN_UP_LINES);
                i < cleanUp.size() && marked == Step.CLEAN_UP;
                i++) {
            text.append(String.format(
                    Locale.ROOT, "  %s      %s   # clean-up\n", i == cleanUp.size() - 1 ? ">" : " ", cleanUp.get(i)));
        }
        return text.toString();
    }
}
