package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History.Invocation;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;

/** The lines of a failing trace that are worth showing, with the one that broke the rule marked. */
public final class Listing {
    private static final int MOST_LINES = 60;
    private static final int LINES_AFTER_MARK = 3;
    private static final int MOST_CLEAN_UP_LINES = 6;

    /** The key of the line about what is left after the clean-up. */
    public static final String CENSUS = "left";

    /**
     * One line to show. Its number is empty if it is not in the trace's text.
     *
     * @param key by which a step finds its line: the number, or see {@link #cleanUpKey}
     */
    public record Line(String number, String text, boolean marked, String key) {
        public Line(String number, String text, boolean marked) {
            this(number, text, marked, number);
        }
    }

    /** The key of the clean-up's call with this ordinal, from 0. */
    public static String cleanUpKey(int ordinal) {
        return "clean-up " + ordinal;
    }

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
        return failure.culprit().map(call -> printedLine(failure.trace(), call)).orElse(Step.NO_LINE);
    }

    /** The same for any call that the trace made. */
    public static int printedLine(Trace trace, Step.Call made) {
        List<Step> steps = trace.allSteps();
        for (int i = 0; made.line() > 0 && i < steps.size(); i++) {
            if (steps.get(i) instanceof Step.Call call && call.line() == made.line() && call.op() == made.op()) {
                return trace.numbered().allSteps().get(i).line();
            }
        }
        return Math.min(made.line(), Step.NO_LINE);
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

    /** The calls that the clean-up had made when the rule was broken. */
    static List<Invocation> cleanUp(Failure failure) {
        return failure.history().invocations().stream()
                .filter(call -> call.position() <= failure.violation().position()
                        && call.thread() == 0
                        && call.step().line() == Step.CLEAN_UP)
                .toList();
    }

    private static void addCleanUp(List<Line> listing, Failure failure, boolean lastIsCulprit) {
        List<Event> history = failure.history();
        int position = failure.violation().position();
        List<Step.Call> calls = cleanUp(failure).stream().map(Invocation::step).toList();
        int first = Math.max(0, calls.size() - MOST_CLEAN_UP_LINES);
        omit(listing, first, "clean-up step");
        for (int i = first; i < calls.size(); i++) {
            listing.add(new Line(
                    "", calls.get(i) + "   # clean-up", lastIsCulprit && i == calls.size() - 1, cleanUpKey(i)));
        }
        if (position < history.size() && history.get(position) instanceof Event.Census) {
            listing.add(new Line("", "# what is left after the clean-up", true, CENSUS));
        }
    }

    private static void omit(List<Line> listing, int count, String noun) {
        if (count > 0) {
            listing.add(new Line("", "... " + Text.count(count, noun), false));
        }
    }
}
