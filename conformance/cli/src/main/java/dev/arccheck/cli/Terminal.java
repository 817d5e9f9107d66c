package dev.arccheck.cli;

import dev.arccheck.kit.internal.report.Text;
import java.io.PrintWriter;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's two streams. Results go to standard output, and everything else to standard error. */
@Command
final class Terminal {
    private static final Pattern BAD = Pattern.compile("(?m)^(?:FAILED|INCONCLUSIVE|  > .*)");
    private static final Pattern GOOD = Pattern.compile("(?m)^PASSED");

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    /** Prints results, in colour if this is a terminal and NO_COLOR is not set. */
    void print(String text) {
        boolean colour = command.commandLine().getColorScheme().ansi().enabled();
        PrintWriter out = command.commandLine().getOut();
        out.print(colour ? paint(paint(text, BAD, Style.fg_red), GOOD, Style.fg_green) : text);
        out.flush();
    }

    void note(String line) {
        command.commandLine().getErr().println(Text.line(line));
    }

    private static String paint(String text, Pattern pattern, Style colour) {
        return pattern.matcher(text).replaceAll(Style.bold.on() + colour.on() + "$0" + Style.reset.on());
    }
}
