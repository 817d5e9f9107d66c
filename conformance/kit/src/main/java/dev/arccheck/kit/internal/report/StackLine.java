package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.execute.CallStack;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One line of a stack as it is shown: a frame, or several in a row that are the standard library's.
 *
 * @param folded the frames that this line stands for, or none if it is a frame itself
 */
public record StackLine(String text, List<String> folded) {
    /** The headers of libstdc++ and libc++, wherever they are installed, and the source of Rust's library. */
    private static final Pattern STANDARD_FILE =
            Pattern.compile(".*/include/(.*/)?c\\+\\+/.*|/rustc/\\p{XDigit}+/library/.*");

    /** A template's name comes after its return type. */
    private static final Pattern STANDARD_FUNCTION = Pattern.compile("(.* )?(std|__gnu_cxx)::\\S*");

    /** Innermost first. A stack that has only the library's frames is left whole, as nothing else would be left of it. */
    public static List<StackLine> of(CallStack stack) {
        List<CallStack.Frame> frames = stack.frames();
        List<StackLine> lines = new ArrayList<>();
        boolean hasOwn = !frames.stream().allMatch(StackLine::isStandard);
        int next = 0;
        while (next < frames.size()) {
            List<CallStack.Frame> standard = frames.stream()
                    .skip(next)
                    .takeWhile(frame -> hasOwn && isStandard(frame))
                    .toList();
            lines.add(standard.size() > 1 ? fold(standard) : new StackLine(words(frames.get(next)), List.of()));
            next += Math.max(1, standard.size());
        }
        return lines;
    }

    public boolean isFold() {
        return !folded.isEmpty();
    }

    private static boolean isStandard(CallStack.Frame frame) {
        return frame.file() == null
                ? STANDARD_FUNCTION
                        .matcher(Text.withoutTemplateArguments(frame.function()))
                        .matches()
                : STANDARD_FILE.matcher(frame.file()).matches();
    }

    /** The outermost frame is named, since that is the function which the runtime called. */
    private static StackLine fold(List<CallStack.Frame> frames) {
        String called = frames.get(frames.size() - 1).function();
        return new StackLine(
                Text.line("(" + frames.size() + " frames of the standard library, in "
                        + Text.withoutTemplateArguments(called) + ")"),
                frames.stream().map(StackLine::words).toList());
    }

    private static String words(CallStack.Frame frame) {
        return Text.line(
                new CallStack.Frame(Text.withoutTemplateArguments(frame.function()), frame.file(), frame.line())
                        .toString());
    }
}
