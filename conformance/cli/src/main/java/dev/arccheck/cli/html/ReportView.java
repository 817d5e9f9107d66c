package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.runner.Result.RuleStatus;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.InvalidTraceException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What report.html says. However many failures there are, the page stays within a few megabytes. */
record ReportView(
        String title,
        String status,
        String verdict,
        List<Figure> figures,
        List<String> caveats,
        List<BrokenRule> broken,
        List<EntryStatus> baseline,
        List<Figure> standings,
        List<RuleRow> rules,
        List<Figure> boundaries,
        List<SearchRow> searches) {

    private static final int MOST_FAILURES_A_RULE = 5;
    private static final int MOST_FRAMES_A_FAILURE = 80;
    private static final int MOST_FRAMES = 600;

    /** The order of the table of rules: what needs attention comes first. */
    private static final List<RuleStatus> ORDER = List.of(
            RuleStatus.FAILED, RuleStatus.KNOWN, RuleStatus.NOT_EXERCISED, RuleStatus.PASSED, RuleStatus.UNSUPPORTED);

    record Figure(String label, String value, String kind) {}

    record BrokenRule(String rule, String statement, String hint, List<FailureView> failures, String more) {}

    record RuleRow(String rule, String kind, String standing, String tested, String statement, boolean linked) {}

    record SearchRow(String bounds, String states, String transitions, boolean complete) {}

    static ReportView of(Result result, List<EntryStatus> baseline, Function<Failure, String> replay) {
        List<String> caveats = new ArrayList<>();
        result.problems().forEach(problem -> caveats.add("Not finished: " + Text.complaint(problem)));
        result.unsupported().forEach((engine, why) -> caveats.add("Not run: " + engine + ": " + Text.line(why)));
        caveats.add("Not judged: " + String.join(", ", Summary.notJudged(result.coverage())));
        return new ReportView(
                Text.line(result.label()),
                Text.word(result.status()),
                Summary.verdict(result),
                Stream.of(Count.TRACES, Count.STEPS, Count.SCENARIOS, Count.INTERLEAVINGS)
                        .map(count -> figure(Text.word(count), result.coverage().of(count)))
                        .toList(),
                caveats,
                broken(result, replay),
                baseline,
                ORDER.stream()
                        .map(standing -> standing(result, standing))
                        .filter(figure -> !figure.value().equals("0"))
                        .toList(),
                Stream.of(Rule.values())
                        .sorted(Comparator.comparing(rule -> ORDER.indexOf(result.standing(rule))))
                        .map(rule -> row(result, rule))
                        .toList(),
                Stream.of(Boundary.values())
                        .filter(boundary -> Summary.countsBoundaries(result))
                        .map(boundary ->
                                figure(boundary.toString(), result.coverage().of(boundary)))
                        .toList(),
                result.searches().stream()
                        .map(search -> new SearchRow(
                                search.bounds(),
                                Text.number(search.states()),
                                Text.number(search.transitions()),
                                search.complete()))
                        .toList());
    }

    public boolean lacksBaseline() {
        return baseline.isEmpty();
    }

    private static Figure figure(String label, long value) {
        return new Figure(label, Text.number(value), value == 0 ? "zero" : "");
    }

    private static Figure standing(Result result, RuleStatus standing) {
        long rules = Stream.of(Rule.values())
                .filter(rule -> result.standing(rule) == standing)
                .count();
        return new Figure(Summary.label(standing), Text.number(rules), Text.word(standing));
    }

    private static RuleRow row(Result result, Rule rule) {
        RuleStatus standing = result.standing(rule);
        return new RuleRow(
                rule.id(),
                Text.word(standing),
                Summary.label(standing),
                result.target()
                        .lacks(rule)
                        .map(lack -> "needs " + lack)
                        .orElse(Text.number(result.coverage().of(rule))),
                rule.statement(),
                !result.failures(rule).isEmpty());
    }

    /** Each rule's first failure gets a stepper before any rule's second does. */
    private static List<BrokenRule> broken(Result result, Function<Failure, String> replay) {
        Map<Rule, List<FailureView>> views = new EnumMap<>(Rule.class);
        int framesLeft = MOST_FRAMES;
        for (int rank = 0; rank < MOST_FAILURES_A_RULE; rank++) {
            for (Rule rule : Rule.values()) {
                List<Failure> failures = result.failures(rule).stream()
                        .sorted(Comparator.comparing(result::isKnown)
                                .thenComparing(failure -> !result.isLead(failure))
                                .thenComparing(FailureText.SMALLEST_FIRST))
                        .toList();
                if (rank < failures.size()) {
                    Failure failure = failures.get(rank);
                    StepperView stepper = stepper(result, failure, Math.min(framesLeft, MOST_FRAMES_A_FAILURE));
                    framesLeft -= stepper == null ? 0 : stepper.frames().size();
                    views.computeIfAbsent(rule, unused -> new ArrayList<>())
                            .add(FailureView.of(result, failure, rank == 0, replay.apply(failure), stepper));
                }
            }
        }
        List<BrokenRule> broken = new ArrayList<>();
        views.forEach((rule, shown) -> {
            int more = result.failures(rule).size() - shown.size();
            broken.add(new BrokenRule(
                    rule.id(), rule.statement(), rule.hint(), shown, more == 0 ? "" : Text.number(more)));
        });
        return broken;
    }

    private static @Nullable StepperView stepper(Result result, Failure failure, int mostFrames) {
        Profile profile = Objects.requireNonNullElse(result.target().claim().profile(), Profile.DEFAULT);
        int line = Listing.printedLine(failure);
        try {
            Walkthrough walkthrough =
                    Walkthrough.of(failure.trace().numbered(), new ReferenceProvider(profile), line <= 0, mostFrames);
            return StepperView.of(
                    Listing.of(failure),
                    walkthrough,
                    frame -> line > 0
                            ? frame.line() == line
                            : failure.culprit().filter(frame::isCleanUp).isPresent());
        } catch (InvalidTraceException tooLong) {
            return null;
        }
    }
}
