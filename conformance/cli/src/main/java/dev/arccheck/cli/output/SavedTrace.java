package dev.arccheck.cli.output;

import static dev.arccheck.spec.trace.StoredText.SEAL;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Text;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * The text of a failure's file. The comments follow the trace, so that its lines keep the numbers that reports show.
 * The last is a checksum of the rest and of the file's name: a copy, or a file that someone has edited, is theirs.
 */
final class SavedTrace {
    static final String SUFFIX = ".trace";

    private SavedTrace() {}

    static String name(Failure failure) {
        return failure.id() + SUFFIX;
    }

    static String text(Failure failure, String target) {
        String body = failure.trace() + "\n"
                + "# " + failure.rule() + ": " + failure.rule().statement() + "\n"
                + foundOn(target)
                + "# expected  " + Text.line(failure.violation().expected()) + "\n"
                + "# actual    " + Text.line(failure.violation().actual()) + "\n";
        return sealed(name(failure), body);
    }

    static boolean isFrom(String target, String text) {
        return text.replace("\r", "").contains(foundOn(target));
    }

    static OwnFile at(Path path) {
        return new OwnFile(path, saved -> {
            String text = saved.replace("\r", "");
            int seal = text.lastIndexOf(SEAL);
            return seal >= 0 && text.equals(sealed(String.valueOf(path.getFileName()), text.substring(0, seal)));
        });
    }

    private static String foundOn(String target) {
        return "# target    " + Text.line(target) + "\n";
    }

    private static String sealed(String name, String body) {
        return body + SEAL + HexFormat.of().toHexDigits((name + body).hashCode()) + "\n";
    }
}
