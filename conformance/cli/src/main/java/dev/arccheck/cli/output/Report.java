package dev.arccheck.cli.output;

import dev.arccheck.kit.baseline.Known;
import dev.arccheck.kit.check.Result;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.report.FailureText;
import dev.arccheck.kit.report.Summary;
import dev.arccheck.kit.report.Text;
import dev.arccheck.spec.Rule;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Everything that is told of one check.
 *
 * @param replay gives the command that replays a failure
 */
public record Report(Result result, List<Known> baseline, Function<Failure, String> replay) {
    /** The version of arccheck, which its jar records. */
    public static String version() {
        return Objects.requireNonNullElse(Report.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** The rule's failures that are not in the baseline. */
    public List<Failure> fresh(Rule rule) {
        return result.failures(rule).stream()
                .filter(failure -> !result.isKnown(failure))
                .toList();
    }

    /** For a terminal, where the end is read first. */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (Rule rule : Rule.values()) {
            if (!fresh(rule).isEmpty()) {
                text.append(FailureText.of(fresh(rule), replay)).append('\n');
            }
        }
        text.append(Summary.of(result));
        baseline.forEach(known -> text.append("baseline       " + known + "\n"));
        result.problems().forEach(problem -> text.append("problem        " + Text.complaint(problem) + "\n"));
        return text + "\n" + Summary.verdict(result) + "\n";
    }
}
