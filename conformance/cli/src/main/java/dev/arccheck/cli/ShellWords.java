package dev.arccheck.cli;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.report.Text;
import java.util.ArrayList;
import java.util.List;

/** Splits an option's value as a POSIX shell would. Quotes and backslashes work, and nothing is expanded. */
final class ShellWords {
    private static final char UNQUOTED = 0;
    private static final String SEPARATORS = " \t\r\n";

    /** Between double quotes, a backslash before any other character stands for itself. */
    private static final String ESCAPED_IN_QUOTES = "$`\"\\\n";

    private ShellWords() {}

    /**
     * The words of the text.
     *
     * @throws SetupException if a quote is not closed
     */
    static List<String> split(String option, String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = UNQUOTED;
        boolean inWord = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\\' && i + 1 < text.length() && escapes(quote, text.charAt(i + 1))) {
                if (text.charAt(++i) != '\n') {
                    word.append(text.charAt(i));
                    inWord = true;
                }
            } else if (quote == UNQUOTED && SEPARATORS.indexOf(next) >= 0) {
                if (inWord) {
                    words.add(word.toString());
                }
                word.setLength(0);
                inWord = false;
            } else if (quote == UNQUOTED ? next == '\'' || next == '"' : next == quote) {
                quote = quote == UNQUOTED ? next : UNQUOTED;
                inWord = true;
            } else {
                word.append(next);
                inWord = true;
            }
        }
        if (quote != UNQUOTED) {
            throw new SetupException(option + " has a " + quote + " that is never closed, in: " + Text.line(text));
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }

    private static boolean escapes(char quote, char escaped) {
        return quote == UNQUOTED || (quote == '"' && ESCAPED_IN_QUOTES.indexOf(escaped) >= 0);
    }
}
