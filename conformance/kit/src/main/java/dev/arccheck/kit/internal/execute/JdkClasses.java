package dev.arccheck.kit.internal.execute;

import java.util.regex.Pattern;

/** What the schedulers assume of the JDK's classes, by name. */
public final class JdkClasses {
    private static final Pattern JDK = Pattern.compile("(java|javax|jdk|sun|com\\.sun)[./].*");

    private static final Pattern UNSHARED = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.(?!Process|\\w*StringB)[\\w$]+",
            "java\\.(math|time|text)\\..*",
            "java\\.util\\.(Objects|Optional\\w*|logging\\..*)",
            "java\\.io\\.Print(Stream|Writer)",
            "java\\.nio\\.ByteOrder"));

    private JdkClasses() {}

    public static boolean isJdk(String name) {
        return JDK.matcher(name).matches();
    }

    /** Whether it is a class of values, or one whose state is one thread's or no part of a runtime's, such as a log. */
    public static boolean isUnshared(String name) {
        return UNSHARED.matcher(name).matches();
    }
}
