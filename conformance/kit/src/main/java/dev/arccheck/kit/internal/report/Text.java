package dev.arccheck.kit.internal.report;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Wording that every kind of report shares. */
public final class Text {
    private static final int MOST_CHARACTERS = 500;
    private static final int MOST_OF_A_COMPLAINT = 4_000;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Cn}\\p{Zl}\\p{Zp}]");
    private static final Pattern TEMPLATE_NAME = Pattern.compile(".*\\w(?<!\\boperator)");

    private Text() {}

    /** Someone else's words as one bounded line, with nothing that a terminal acts on or that XML forbids. */
    public static String line(String words) {
        return printable(shortened(words, MOST_CHARACTERS));
    }

    /** The same for an error's message, which may list what is missing or quote a program, and so gets more room. */
    public static String complaint(String message) {
        return printable(shortened(message.strip().replaceAll("(?<![:.,;{\\s])\\R", ";\n"), MOST_OF_A_COMPLAINT));
    }

    private static String printable(String words) {
        return UNPRINTABLE.matcher(words).replaceAll(match -> match.group().isBlank() ? " " : "?");
    }

    public static String shortened(String words, int most) {
        return words.codePointCount(0, words.length()) <= most
                ? words
                : words.substring(0, words.offsetByCodePoints(0, most - 3)) + "...";
    }

    /** A C++ function's name without what its templates were given, which can run to thousands of characters. */
    public static String withoutTemplateArguments(String function) {
        StringBuilder name = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < function.length(); i++) {
            char c = function.charAt(i);
            if (c == '<' && (depth > 0 || TEMPLATE_NAME.matcher(name).matches())) {
                depth++;
            } else if (c == '>' && depth > 0) {
                name.append(--depth == 0 ? "<...>" : "");
            } else if (depth == 0) {
                name.append(c);
            }
        }
        return depth == 0 ? name.toString() : function;
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** As in "1 step" and "2,000 steps". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }

    /** A constant as reports spell it: {@code NOT_EXERCISED} is {@code not-exercised}. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
