package dev.arccheck.spec.trace;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The words of one step, or a closing brace.
 *
 * @param opens whether an opening brace follows the words
 */
record Statement(List<String> words, boolean opens, int line) {
    private static final String CLOSE = "}";
    private static final Pattern TOKEN = Pattern.compile("=>|[{};]|(?:[^\\h\\v{};,=\\uFEFF]++|=(?!>))++");

    /** Splits text lazily. Line ends, braces and semicolons end a statement; commas count as spaces. */
    static Iterator<Statement> split(String text) {
        int[] number = {0};
        return text.lines().flatMap(line -> inLine(line, ++number[0]).stream()).iterator();
    }

    private static List<Statement> inLine(String line, int number) {
        int comment = line.indexOf('#');
        String code = comment < 0 ? line : line.substring(0, comment);
        if (code.length() > Limits.LINE) {
            throw new InvalidTraceException(
                    number, "the line is longer than the limit of " + Limits.LINE + " characters");
        }
        Matcher tokens = TOKEN.matcher(code);
        List<Statement> statements = new ArrayList<>(1);
        List<String> words = new ArrayList<>();
        while (tokens.find()) {
            String token = tokens.group();
            boolean opens = token.equals("{");
            if (!opens && !token.equals(CLOSE) && !token.equals(";")) {
                words.add(token);
                continue;
            }
            if (opens && words.isEmpty()) {
                throw new InvalidTraceException(number, "'{' belongs on the line of the block that it opens");
            }
            if (!words.isEmpty()) {
                statements.add(new Statement(words, opens, number));
                words = new ArrayList<>();
            }
            if (token.equals(CLOSE)) {
                statements.add(new Statement(List.of(CLOSE), false, number));
            }
        }
        if (!words.isEmpty()) {
            statements.add(new Statement(words, false, number));
        }
        return statements;
    }

    boolean closes() {
        return is(CLOSE);
    }

    boolean is(String keyword) {
        return words.get(0).equalsIgnoreCase(keyword);
    }

    List<String> arguments() {
        return words.subList(1, words.size());
    }

    InvalidTraceException invalid(String reason) {
        boolean foreignComment = words.stream().anyMatch(word -> word.contains("//") || word.contains("/*"));
        return new InvalidTraceException(line, foreignComment ? "a comment starts with '#'" : reason);
    }

    /** A word for a message: cut short, and with nothing that a terminal would act on. */
    static String quote(String word) {
        return "'" + (word.length() > 40 ? word.substring(0, 40) + "..." : word).replaceAll("\\p{C}", "?") + "'";
    }

    long number(String word, long most) {
        String digits = word.replace("_", "");
        if (!digits.matches("[0-9]+")) {
            throw invalid(quote(word) + " is not a positive number");
        }
        long value = digits.length() > 19 ? -1 : Long.parseUnsignedLong(digits);
        if (value < 1 || value > most) {
            throw invalid(quote(word) + " is outside the limits, 1 to " + most);
        }
        return value;
    }
}
