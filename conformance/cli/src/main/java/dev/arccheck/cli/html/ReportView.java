package dev.arccheck.cli.html;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.runner.Result.RuleStatus;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What report.html says. However many failures there are, the page stays within a few megabytes. */
record ReportView(
        String title,
        String status,
        String verdict,
        List<Figure> figures,
        List<String> caveats,
        List<Figure> about,
        List<CauseView> causes,
        List<EntryStatus> baseline,
        List<Figure> standings,
        List<RuleRow> rules,
        List<Figure> boundaries,
        List<SearchRow> searches,
        CodeView reach) {

    private static final int MOST_FAILURES_A_CAUSE = 5;
    private static final int MOST_CAUSES = 100;
    private static final int MOST_FRAMES_A_FAILURE = 80;
    private static final int MOST_FRAMES = 600;
    private static final int BRIEF_TRACE = 160;

    /** The order of the table of rules: what needs attention comes first. */
    private static final List<RuleStatus> ORDER = List.of(
            RuleStatus.FAILED, RuleStatus.KNOWN, RuleStatus.NOT_EXERCISED, RuleStatus.PASSED, RuleStatus.UNSUPPORTED);

    private static final String UNDECIDED =
            "A trace is undecided, and neither passes nor fails, if the contract leaves its outcome open or its search could not be finished.";
    private static final String BOUNDED =
            "A pass is a bounded search and not a proof: no trace or schedule that was tried broke a rule.";

    record Figure(String label, String value, String kind) {}

    record CauseView(int number, FailureView lead, String brief, List<FailureView> failures, String more) {}

    record RuleRow(String rule, String kind, String standing, String tested, String statement, String cause) {}

    record SearchRow(String bounds, String states, String transitions, boolean complete, String gaps) {}

    static ReportView of(Result result, List<EntryStatus> baseline, Function<Failure, String> replay, String version) {
        List<Cause> shown = shown(result);
        List<CauseView> causes = causes(result, shown, replay);
        List<String> caveats = new ArrayList<>();
        result.problems().forEach(problem -> caveats.add("Not finished: " + Text.complaint(problem)));
        result.unsupported().forEach((engine, why) -> caveats.add("Not run: " + engine + ": " + Text.line(why)));
        result.enginesNotReached()
                .forEach(engine -> caveats.add("Not run: " + engine + ", " + Summary.whyNotReached(result)));
        caveats.add("Not judged: " + String.join(", ", Summary.notJudged(result.coverage())) + ". " + UNDECIDED);
        if (result.status() == Result.Status.CONFORMS) {
            caveats.add(BOUNDED);
        }
        if (result.causes().size() > causes.size()) {
            caveats.add("Only the first " + causes.size() + " causes are shown. report.json has them all.");
        }
        return new ReportView(
                Text.line(result.label()),
                Text.word(result.status()),
                Summary.verdict(result),
                Stream.of(Count.TRACES, Count.STEPS, Count.SCENARIOS, Count.INTERLEAVINGS)
                        .map(count -> figure(Text.word(count), result.coverage().of(count)))
                        .toList(),
                caveats,
                about(result, version),
                causes,
                baseline,
                ORDER.stream()
                        .map(standing -> standing(result, standing))
                        .filter(figure -> !figure.value().equals("0"))
                        .toList(),
                Stream.of(Rule.values())
                        .sorted(Comparator.comparing(rule -> ORDER.indexOf(result.standing(rule))))
                        .map(rule -> row(result, rule, shown))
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
                                search.complete(),
                                Text.line(String.join("; ", search.gaps()))))
                        .toList(),
                CodeView.of(result));
    }

    public boolean hasCauses() {
        return !causes.isEmpty();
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

    private static RuleRow row(Result result, Rule rule, List<Cause> causes) {
        RuleStatus standing = result.standing(rule);
        return new RuleRow(
                rule.id(),
                Text.word(standing),
                Summary.label(standing),
                result.target().lacks(rule).map(lack -> "needs " + lack).orElse(Text.number(result.tested(rule))),
                rule.statement(),
                causeOf(rule, causes));
    }

    /** The number of the cause that best explains a broken rule: a new one before a known one, then one that the rule leads. */
    private static String causeOf(Rule rule, List<Cause> causes) {
        return causes.stream()
                .filter(cause -> cause.failures().stream().anyMatch(failure -> failure.rule() == rule))
                .min(Comparator.comparing(Cause::known)
                        .thenComparing(cause -> cause.lead().rule() != rule))
                .map(cause -> Integer.toString(causes.indexOf(cause) + 1))
                .orElse("");
    }

    private static List<Figure> about(Result result, String version) {
        Profile profile = result.target().claim().profile();
        List<String> contract = Summary.contract(result);
        List<String> races = result.coverage().toleratedRaces();
        return Stream.of(
                        new Figure("runtime", Text.line(result.target().name()), ""),
                        new Figure(
                                "held to",
                                profile == null || result.target().level() == Level.ARC
                                        ? "clang's ARC contract"
                                        : "objc4-" + profile.release() + " on " + profile.architecture(),
                                ""),
                        new Figure("except that", String.join("; ", contract), ""),
                        new Figure(
                                "engines",
                                result.enginesRun().stream()
                                        .sorted()
                                        .map(Object::toString)
                                        .collect(joining(", ")),
                                ""),
                        new Figure("data races noted", Text.line(String.join("; ", races)), ""),
                        new Figure("arccheck", version, ""))
                .filter(figure -> !figure.value().isEmpty())
                .toList();
    }

    /** In the terminal's order, with the known ones last. */
    private static List<Cause> shown(Result result) {
        return result.causes().stream()
                .sorted(Comparator.comparing(Cause::known)
                        .thenComparing(cause -> cause.lead().rule())
                        .thenComparing(Cause::lead, FailureText.SMALLEST_FIRST))
                .limit(MOST_CAUSES)
                .toList();
    }

    /** Each cause's lead gets a stepper before any other failure does. */
    private static List<CauseView> causes(Result result, List<Cause> causes, Function<Failure, String> replay) {
        List<List<FailureView>> views = causes.stream()
                .<List<FailureView>>map(unused -> new ArrayList<>())
                .toList();
        int framesLeft = MOST_FRAMES;
        for (int rank = 0; rank < MOST_FAILURES_A_CAUSE; rank++) {
            for (int i = 0; i < causes.size(); i++) {
                if (rank < causes.get(i).failures().size()) {
                    Failure failure = causes.get(i).failures().get(rank);
                    FailureView view = FailureView.of(
                            result, failure, replay.apply(failure), Math.min(framesLeft, MOST_FRAMES_A_FAILURE));
                    framesLeft -=
                            view.stepper() == null ? 0 : view.stepper().frames().size();
                    views.get(i).add(view);
                }
            }
        }
        return IntStream.range(0, causes.size())
                .mapToObj(i -> {
                    int more = causes.get(i).failures().size() - views.get(i).size();
                    return new CauseView(
                            i + 1,
                            views.get(i).get(0),
                            Text.shortened(FailureText.oneLine(causes.get(i).lead()), BRIEF_TRACE),
                            views.get(i),
                            more == 0 ? "" : Text.number(more));
                })
                .toList();
    }
}
