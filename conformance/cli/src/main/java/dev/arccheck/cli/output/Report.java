package dev.arccheck.cli.output;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.spec.rule.Rule;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Everything that is told of one check.
 *
 * @param replay gives the command that replays a failure
 */
public record Report(Result result, List<EntryStatus> baseline, Function<Failure, String> replay) {
    /** The version of arccheck, which its jar records. */
    public static String version() {
        return Objects.requireNonNullElse(Report.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** For a terminal, where the end is read first. Each cause is shown once, under the rule of its lead. */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (Rule rule : Rule.values()) {
            List<Failure> lead =
                    result.fresh(rule).stream().filter(result::isLead).toList();
            if (!lead.isEmpty()) {
                text.append(FailureText.of(result, lead, replay)).append('\n');
            }
        }
        text.append(Summary.of(result));
        baseline.forEach(known -> text.append("baseline       " + known + "\n"));
        for (Cause cause : result.causes()) {
            cause.others().stream()
                    .filter(result::isKnown)
                    .filter(other -> baseline.stream()
                            .noneMatch(listed -> listed.entry().id().equals(other.id())))
                    .forEach(other -> text.append("baseline       " + other.id() + " is not listed, but shows "
                            + cause.lead().id() + "\n"));
        }
        result.problems().forEach(problem -> text.append("problem        " + Text.complaint(problem) + "\n"));
        return text + "\n" + Summary.verdict(result) + "\n";
    }
}
