package dev.arccheck.kit.internal.report.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A trace, run in this JVM on a runtime that is trusted and can be inspected.
 *
 * @param concurrent whether the trace has threads, which are run one after another
 * @param omittedDefects a sentence for each race of Apple's code that these threads might run into
 */
public record Walkthrough(Profile profile, boolean concurrent, List<String> omittedDefects, List<Frame> frames) {
    /** Each frame looks at every object, so the cost is their product. */
    private static final int MOST_STEPS = 10_000;

    /**
     * Runs a valid trace.
     *
     * @param provider one that claims the layout level
     * @param withCleanUp whether to go on through the steps that the runner adds
     * @throws InvalidTraceException if it is too long
     */
    public static Walkthrough of(Trace trace, RuntimeProvider provider, boolean withCleanUp, int mostFrames) {
        List<Step> steps = Unroller.unroll(trace.steps());
        if (Trace.of(steps).size() > MOST_STEPS) {
            throw new InvalidTraceException(
                    0,
                    "too long to explain: the limit is " + Text.count(MOST_STEPS, "step")
                            + ", with repeats written out");
        }
        // The steps are taken as written, where a judged run would split a bulk release in two.
        List<Step> before = new ArrayList<>();
        List<Step> after = new ArrayList<>();
        List<Step> part = before;
        for (Step step : steps) {
            if (step instanceof Step.Parallel) {
                part = after;
            } else {
                part.add(step);
            }
        }
        Program judged = Program.of(trace, new JvmTarget(provider).descriptor());
        Program program =
                new Program(before, judged.threads(), null, after, judged.cleanUp(), true, judged.movesEndSource());
        Profile profile = requireNonNull(provider.claim().profile());
        return new Walkthrough(
                profile,
                trace.isConcurrent(),
                AppleDefects.inRace(profile, program.threads()),
                new FrameBuilder(program, provider, profile, withCleanUp, mostFrames).build());
    }

    /** What is being shown, in a few sentences. */
    public String caption() {
        return "objc4-" + profile.release() + " on " + profile.architecture() + ", as the reference runs it."
                + (concurrent ? " The threads run one after another here, which is one schedule of many." : "")
                + omittedDefects.stream().map(sentence -> "\n" + sentence).collect(joining());
    }

    /** For a terminal: each step under the comments above it in the source, the fields that it changed, and what that is called. */
    public String text(String source) {
        Map<Integer, List<String>> comments = comments(source);
        StringBuilder text = new StringBuilder(caption()).append("\n\n");
        for (Frame frame : frames) {
            String indent = "  ".repeat(Math.min(frame.depth(), 16));
            String under = " ".repeat(8) + indent;
            requireNonNullElse(comments.remove(frame.line()), List.<String>of())
                    .forEach(comment -> text.append(" ".repeat(6) + indent + comment + "\n"));
            text.append(String.format(
                    Locale.ROOT, "%4s  %s%s\n", frame.line() > 0 ? frame.line() : "", indent, frame.title()));
            frame.changes().stream()
                    .collect(groupingBy(
                            Frame.Change::subject, LinkedHashMap::new, mapping(Frame.Change::toString, joining(", "))))
                    .forEach((subject, changes) -> text.append(under + subject + ": " + changes + "\n"));
            frame.notes().forEach(note -> text.append(under + "* " + note + "\n"));
        }
        return text.toString();
    }

    /** The lines that are only a comment, by the number of the next line that has a frame. */
    private Map<Integer, List<String>> comments(String source) {
        Set<Integer> framed = frames.stream().map(Frame::line).collect(Collectors.toSet());
        Map<Integer, List<String>> comments = new HashMap<>();
        List<String> above = new ArrayList<>();
        int number = 0;
        for (String line :
                source.replace("\uFEFF", "").lines().map(String::strip).toList()) {
            if (framed.contains(++number)) {
                comments.put(number, List.copyOf(above));
                above.clear();
            } else if (line.startsWith("#")) {
                above.add(Text.line(line));
            }
        }
        return comments;
    }
}
