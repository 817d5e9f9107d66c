package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The lines of a failing trace that are worth showing, with the one that broke the rule marked. */
public final class Listing {
    private static final int MOST_LINES = 60;
    private static final int LINES_AFTER_MARK = 3;
    private static final int MOST_CLEAN_UP_LINES = 6;

    /** One line to show. Its number is empty if it is not in the trace's text. */
    public record Line(String number, String text, boolean marked) {}

    private Listing() {}

    /** The listing of the trace as it prints. */
    public static List<Line> of(Failure failure) {
        return of(failure, failure.trace().toString(), printedLine(failure));
    }

    /** The listing of the text that the trace was read from. */
    public static List<Line> of(Failure failure, String source) {
        return of(failure, source, failure.culprit().map(Step::line).orElse(Step.NO_LINE));
    }

    /** Where the failing step is once the trace is printed. A trace keeps the numbers of the text it came from. */
    public static int printedLine(Failure failure) {
        Optional<Step.Call> culprit = failure.culprit();
        int line = culprit.map(Step::line).orElse(Step.NO_LINE);
        List<Step> steps = failure.trace().allSteps();
        for (int i = 0; line > 0 && i < steps.size(); i++) {
            if (steps.get(i) instanceof Step.Call call
                    && call.line() == line
                    && call.op() == culprit.orElseThrow().op()) {
                return failure.trace().numbered().allSteps().get(i).line();
            }
        }
        return Math.min(line, Step.NO_LINE);
    }

    private static List<Line> of(Failure failure, String source, int marked) {
        List<String> lines =
                new ArrayList<>(source.replace("\uFEFF", "").lines().toList());
        // Comments after the last step, as a saved trace has, would stand between it and the clean-up.
        while (!lines.isEmpty() && lines.get(lines.size() - 1).split("#", 2)[0].isBlank()) {
            lines.remove(lines.size() - 1);
        }
        int last = Math.min(lines.size(), marked > 0 ? Math.max(MOST_LINES, marked + LINES_AFTER_MARK) : lines.size());
        int first = Math.max(1, last - MOST_LINES + 1);
        List<Line> listing = new ArrayList<>();
        omit(listing, first - 1, "line");
        for (int number = first; number <= last; number++) {
            listing.add(new Line(Integer.toString(number), Text.line(lines.get(number - 1)), number == marked));
        }
        omit(listing, lines.size() - last, "line");
        if (marked <= 0) {
            addCleanUp(listing, failure, marked == Step.CLEAN_UP);
        }
        return listing;
    }

    private static void addCleanUp(List<Line> listing, Failure failure, boolean lastIsCulprit) {
        List<Event> history = failure.history();
        int position = failure.violation().position();
        List<Step.Call> calls = new ArrayList<>();
        for (Event event : history.subList(0, Math.min(history.size(), position + 1))) {
            if (event instanceof Event.Call call
                    && call.thread() == 0
                    && call.step().line() == Step.CLEAN_UP) {
                calls.add(call.step());
            }
        }
        int first = Math.max(0, calls.size() - MOST_CLEAN_UP_LINES);
        omit(listing, first, "clean-up step");
        for (int i = first; i < calls.size(); i++) {
            listing.add(new Line("", calls.get(i) + "   # clean-up", lastIsCulprit && i == calls.size() - 1));
        }
        if (position < history.size() && history.get(position) instanceof Event.Census) {
            listing.add(new Line("", "# what is left after the clean-up", true));
        }
    }

    private static void omit(List<Line> listing, int count, String noun) {
        if (count > 0) {
            listing.add(new Line("", "... " + Text.count(count, noun), false));
        }
    }
}
