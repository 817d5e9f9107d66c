package dev.arccheck.kit.internal.report;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.runner.Result.RuleStatus;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a run checked and what it left out, so that a vacuous pass shows. */
public final class Summary {
    public static final String STOPPED_EARLY = "the run stopped at its first failure";

    private static final int WIDTH = 100;
    private static final int LABEL_WIDTH = 15;

    private static final int MOST_REASONS = 5;
    private static final int MOST_DATA_RACES = 5;
    private static final String HOW_TO_SHOW_ORDERS =
            "for memory-order, compile a library with -fsanitize=thread and link it without; its release must not be assembly";

    private Summary() {}

    public static String of(Result result) {
        Coverage coverage = result.coverage();
        StringBuilder text = new StringBuilder();
        row(text, "contract", contract(result));
        row(
                text,
                "traces",
                List.of(
                        Text.number(coverage.of(Count.TRACES)) + " passed",
                        Text.count(coverage.of(Count.STEPS), "step")));
        row(text, "races", races(coverage));
        row(text, "long races", longRaces(coverage));
        row(text, "real threads", realThreads(coverage));
        coverage.notes().forEach((note, races) -> row(text, "", List.of(Text.number(races) + " " + Text.line(note))));
        if (coverage.of(Count.RELAXED_RACES) > 0) {
            row(
                    text,
                    "stale reads",
                    List.of(
                            Text.count(coverage.of(Count.RELAXED_RACES), "more race") + " under sampled schedules",
                            Text.count(coverage.of(Count.RELAXED_SCHEDULES), "schedule")
                                    + " with a stale read or a spurious failure"));
        }
        row(text, "data races", toleratedRaces(coverage));
        row(text, "not judged", notJudged(coverage));
        row(text, "boundaries", boundaries(result));
        result.searches().forEach(search -> row(text, "exhaustive", search(search)));
        code(text, result);
        row(
                text,
                "rules",
                Stream.of(RuleStatus.values())
                        .filter(standing -> standing != RuleStatus.KNOWN
                                || !rules(result, standing).isEmpty())
                        .map(standing -> rules(result, standing).size() + " " + label(standing))
                        .toList());
        row(
                text,
                label(RuleStatus.NOT_EXERCISED),
                result.stoppedEarly()
                        ? List.of("whatever came after the first failure, where the run stopped")
                        : rules(result, RuleStatus.NOT_EXERCISED));
        row(text, label(RuleStatus.UNSUPPORTED), unsupported(result));
        if (!result.target().has(Capability.MEMORY_ORDER) && result.target().has(Capability.STACKS)) {
            row(text, "", List.of(HOW_TO_SHOW_ORDERS));
        }
        result.unsupported()
                .forEach((engine, reason) ->
                        row(text, "not run", List.of(engine + ", which needs " + Text.line(reason))));
        result.enginesNotReached()
                .forEach(engine -> row(text, "not run", List.of(engine + ", " + whyNotReached(result))));
        return text.toString();
    }

    private static void code(StringBuilder text, Result result) {
        row(text, "code reached", CoverageText.reached(result));
        // What a run did not come to says nothing if it was cut short.
        if (result.stoppedEarly()) {
            return;
        }
        CodeCoverage code = result.code();
        if (code != null) {
            row(text, "never run", CoverageText.neverRun(code));
            row(text, "never entered", CoverageText.neverEntered(code));
        }
        row(text, "never called", CoverageText.neverCalledItems(result));
        row(text, "never raced", CoverageText.firstFew(CoverageText.neverRaced(result)));
    }

    /** What the unsupported rules need. */
    private static List<String> unsupported(Result result) {
        List<String> needs = new ArrayList<>(Stream.of(Rule.values())
                .flatMap(rule -> result.target().lacks(rule).stream())
                .distinct()
                .toList());
        if (!needs.isEmpty()) {
            needs.set(0, "rules that need " + needs.get(0));
        }
        return needs;
    }

    /** Why an engine that could have run did not. */
    public static String whyNotReached(Result result) {
        return result.stoppedEarly() || !result.problems().isEmpty()
                ? "as the run stopped before its turn"
                : "as it had no batch to run";
    }

    /** One sentence that starts with PASSED, FAILED or INCONCLUSIVE. */
    public static String verdict(Result result) {
        long known = result.causes().stream()
                .filter(cause -> result.isKnown(cause.lead()))
                .count();
        long fresh = result.causes().size() - known;
        String target = Text.line(result.label());
        String level = " at " + result.target().level() + " level";
        String said = switch (result.status()) {
            case CONFORMS ->
                "PASSED: " + target + " conforms" + level
                        + (known == 0 ? "" : ", but for " + Text.count(known, "known failure"));
            case BROKEN ->
                "FAILED: " + target + " breaks "
                        + Text.count(rules(result, RuleStatus.FAILED).size(), "rule") + level + ", from "
                        + Text.count(fresh, known == 0 ? "cause" : "new cause")
                        + (result.stoppedEarly() ? "; " + STOPPED_EARLY : "");
            case INCONCLUSIVE -> "INCONCLUSIVE: the check of " + target + level + " did not finish";
        };
        Shard shard = result.options().shard();
        return said + " (seed " + result.options().seed() + (shard.equals(Shard.WHOLE) ? "" : ", shard " + shard) + ", "
                + Text.seconds(result.elapsed()) + ")";
    }

    public static String label(RuleStatus standing) {
        return Text.word(standing).replace('-', ' ');
    }

    /** Where the target was held to something other than clang's ARC. Above that level, its release says so. */
    public static List<String> contract(Result result) {
        Claim claim = result.target().claim();
        return claim.contract().stream()
                .filter(clause ->
                        claim.level() == Level.ARC || !clause.equals(Deviation.ABORTS_ON_DYING_STORE.meaning()))
                .toList();
    }

    private static List<String> races(Coverage coverage) {
        List<String> items = new ArrayList<>(List.of(
                Text.number(coverage.of(Count.SCENARIOS) - coverage.of(Count.SAMPLED) - coverage.of(Count.STRESSED))
                        + " under every schedule with one switch",
                Text.count(
                        coverage.of(Count.INTERLEAVINGS) - coverage.of(Count.SAMPLES) - coverage.of(Count.STRESS_RUNS),
                        "interleaving")));
        if (coverage.of(Count.WITH_TWO_SWITCHES) > 0) {
            items.add(Text.number(coverage.of(Count.WITH_TWO_SWITCHES)) + " of them with two switches as well");
        }
        if (coverage.pairsSeen() > 0) {
            items.add("a switch tried between " + Text.number(coverage.pairsTried()) + " of the "
                    + Text.number(coverage.pairsSeen()) + " conflicting pairs of sites seen");
        }
        return items;
    }

    private static List<String> longRaces(Coverage coverage) {
        return coverage.of(Count.SAMPLED) == 0
                ? List.of()
                : List.of(
                        Text.number(coverage.of(Count.SAMPLED)) + " under sampled schedules only",
                        Text.count(coverage.of(Count.SAMPLES), "interleaving")
                                + (coverage.of(Count.SCREENED) == 0
                                        ? ""
                                        : " judged and " + Text.number(coverage.of(Count.SCREENED))
                                                + " more screened"));
    }

    private static List<String> realThreads(Coverage coverage) {
        return coverage.of(Count.STRESSED) == 0
                ? List.of()
                : List.of(
                        Text.count(coverage.of(Count.STRESSED), "race") + " under whatever schedules came about",
                        Text.count(coverage.of(Count.STRESS_RUNS), "run"));
    }

    private static List<String> toleratedRaces(Coverage coverage) {
        List<String> races = coverage.toleratedRaces();
        return races.isEmpty()
                ? races
                : Stream.concat(
                                Stream.of(
                                        Text.number(races.size()) + " that may be harmless, and leave the verdict alone"
                                                + (races.size() > MOST_DATA_RACES ? "; report.json has all" : "")),
                                races.stream().limit(MOST_DATA_RACES).map(places -> "at " + Text.line(places)))
                        .toList();
    }

    /** The traces that were neither passed nor failed. */
    public static List<String> notJudged(Coverage coverage) {
        List<String> items = new ArrayList<>(undecided(coverage.undecidedTraces(), "trace"));
        if (items.isEmpty()) {
            items.add("0 traces undecided");
        }
        items.addAll(undecided(coverage.undecidedRaces(), "race"));
        if (coverage.of(Count.UNDECIDED_SAMPLES) > 0) {
            items.add(Text.count(coverage.of(Count.UNDECIDED_SAMPLES), "sampled interleaving")
                    + " with too many possible orders");
        }
        if (coverage.of(Count.UNSUPPORTED) > 0) {
            items.add(Text.number(coverage.of(Count.UNSUPPORTED)) + " unsupported");
        }
        if (coverage.of(Count.AVOIDED) > 0) {
            items.add(Text.number(coverage.of(Count.AVOIDED)) + " left out as like a hang already found");
        }
        return items;
    }

    /** The commonest reasons first. A runner words its own, so there may be any number. */
    private static List<String> undecided(Map<String, Long> byReason, String noun) {
        List<Map.Entry<String, Long>> reasons = byReason.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        List<String> items = new ArrayList<>();
        reasons.stream()
                .limit(MOST_REASONS)
                .forEach(one ->
                        items.add(Text.count(one.getValue(), noun) + " undecided (" + Text.line(one.getKey()) + ")"));
        long rest = reasons.stream()
                .skip(MOST_REASONS)
                .mapToLong(Map.Entry::getValue)
                .sum();
        if (rest > 0) {
            items.add(Text.count(rest, noun) + " undecided for other reasons, which report.json has");
        }
        return items;
    }

    private static String completeness(Search search) {
        return search.complete() ? "complete" : "not complete: " + Text.line(String.join("; ", search.gaps()));
    }

    /** Whether the run could tell: it is the exact model that sees a boundary being crossed. */
    public static boolean countsBoundaries(Result result) {
        return result.target().level().includes(Level.OBJC4);
    }

    private static List<String> boundaries(Result result) {
        return countsBoundaries(result)
                ? Stream.of(Boundary.values())
                        .map(boundary ->
                                boundary + " " + Text.number(result.coverage().of(boundary)))
                        .toList()
                : List.of("not counted at arc level, which knows nothing of the layout");
    }

    private static List<String> search(Search search) {
        return Stream.concat(
                        Stream.of(search.bounds().split(", ")),
                        Stream.of(
                                Text.count(search.states(), "state"),
                                Text.count(search.transitions(), "transition"),
                                completeness(search)))
                .toList();
    }

    private static List<String> rules(Result result, RuleStatus standing) {
        return Stream.of(Rule.values())
                .filter(rule -> result.standing(rule) == standing)
                .map(Rule::id)
                .toList();
    }

    /** A label and its items, on as many lines as they need. */
    private static void row(StringBuilder text, String label, List<String> items) {
        List<String> lines = new ArrayList<>();
        for (String item : items) {
            int last = lines.size() - 1;
            if (last >= 0 && LABEL_WIDTH + lines.get(last).length() + item.length() + ", ,".length() <= WIDTH) {
                lines.set(last, lines.get(last) + ", " + item);
            } else {
                lines.add(item);
            }
        }
        if (!lines.isEmpty()) {
            text.append(String.format(Locale.ROOT, "%-" + LABEL_WIDTH + "s", label))
                    .append(lines.stream().collect(joining(",\n" + " ".repeat(LABEL_WIDTH))))
                    .append('\n');
        }
    }
}
