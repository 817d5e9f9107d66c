package dev.arccheck.kit.internal.execute;

import java.util.Optional;
import java.util.stream.Stream;

/** Reads stack traces. */
public final class Frames {
    private Frames() {}

    /** The innermost frame that is not Java's own, which is where to look. */
    public static Optional<StackTraceElement> firstOutsideJava(StackTraceElement[] stack) {
        return Stream.of(stack).filter(frame -> !isJava(frame)).findFirst();
    }

    static boolean isJava(StackTraceElement frame) {
        return JdkClasses.isJdk(frame.getClassName());
    }

    /** As a race's report shows it. */
    public static String name(StackTraceElement frame) {
        return frame.getClassName().replaceFirst(".*[./]", "") + "." + frame.getMethodName() + ":"
                + frame.getLineNumber();
    }
}
