package dev.arccheck.cli.output;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.SourceFile;
import dev.arccheck.kit.internal.code.SourceLine;
import dev.arccheck.kit.internal.code.Tally;
import dev.arccheck.kit.internal.report.Text;
import java.util.List;
import java.util.stream.Stream;

/** {@code lcov.info}, in the format that geninfo(1) describes. Every count is 0 or 1. */
final class Lcov {
    static final String NAME = "lcov.info";

    /** The format has no comments that every reader takes, so the file is known by the name of its test. */
    static final String SIGNATURE = "TN:arccheck\n";

    private Lcov() {}

    static String of(CodeCoverage code) {
        StringBuilder text = new StringBuilder();
        code.files().forEach(file -> append(text, file));
        return text.toString();
    }

    private static void append(StringBuilder text, SourceFile file) {
        text.append(SIGNATURE)
                .append("SF:")
                .append(file.path().replaceAll("\\R", "?"))
                .append('\n');
        List<SourceFile.Function> functions = file.functions();
        functions.forEach(function -> record(text, "FN", function.line(), name(function)));
        functions.forEach(function -> record(text, "FNDA", function.ran() ? 1 : 0, name(function)));
        totals(text, "FN", Tally.of(functions.stream().map(SourceFile.Function::ran)));
        file.lines()
                .forEach((number, line) -> line.branches()
                        .forEach((side, taken) -> record(
                                text,
                                "BRDA",
                                number,
                                side.branch(),
                                side.number(),
                                taken ? "1" : line.ran() ? "0" : "-")));
        totals(text, "BR", file.lines().values().stream().map(SourceLine::sides).reduce(Tally.NONE, Tally::plus));
        file.lines().forEach((number, line) -> record(text, "DA", number, line.ran() ? 1 : 0));
        totals(text, "L", file.allLines());
        text.append("end_of_record\n");
    }

    /** A comma would end the field. */
    private static String name(SourceFile.Function function) {
        return Text.line(function.name()).replace(',', ';');
    }

    private static void totals(StringBuilder text, String kind, Tally tally) {
        record(text, kind + "F", tally.all());
        record(text, kind + "H", tally.reached());
    }

    private static void record(StringBuilder text, String kind, Object... fields) {
        text.append(Stream.of(fields).map(String::valueOf).collect(joining(",", kind + ":", "\n")));
    }
}
