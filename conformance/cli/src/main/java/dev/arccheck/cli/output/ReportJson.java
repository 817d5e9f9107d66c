package dev.arccheck.cli.output;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.SourceFile;
import dev.arccheck.kit.internal.code.Tally;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.CoverageText;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code report.json}. The records here are its shape, which docs/ci.md describes and other programs rely on. */
public final class ReportJson {
    public static final String NAME = "report.json";

    private static final String FORMAT = "arccheck-report";
    static final String SIGNATURE = "{\n  \"format\": \"" + FORMAT + "\",\n";

    /** It rises when a field is removed or changes its meaning, and not when one is added. */
    private static final int VERSION = 1;

    record Root(
            String format,
            int version,
            String arccheck,
            String status,
            int exitCode,
            TargetPart target,
            OptionsPart options,
            double seconds,
            long traces,
            long steps,
            long scenarios,
            long interleavings,
            RacesPart races,
            NotJudged notJudged,
            @Nullable Map<String, Long> boundaries,
            List<SearchPart> searches,
            @Nullable CodePart code,
            List<NeverCalledPart> neverCalled,
            List<String> neverRaced,
            List<RulePart> rules,
            List<FailurePart> failures,
            List<UnrepeatablePart> unrepeatable,
            List<BaselinePart> baseline,
            boolean stoppedEarly,
            List<String> enginesRun,
            Map<String, String> enginesNotRun,
            List<String> enginesNotReached,
            List<String> problems) {}

    record TargetPart(
            String label,
            String name,
            String level,
            @Nullable String profile,
            List<String> capabilities,
            List<String> deviations,
            @Nullable Long countLimit) {}

    record OptionsPart(
            long seed, List<String> engines, @Nullable Double seconds, boolean failFast, String shard) {}

    record RacesPart(
            long sampled,
            long samples,
            long undecidedSamples,
            long screened,
            long withTwoSwitches,
            long relaxed,
            long relaxedSchedules,
            long pairsSeen,
            long pairsTried,
            Map<String, Long> notes,
            List<String> toleratedDataRaces) {}

    record NotJudged(
            long undecided,
            long unsupported,
            long avoided,
            Map<String, Long> undecidedTraces,
            Map<String, Long> undecidedRaces) {}

    record NeverCalledPart(String capability, List<String> words) {}

    record CodePart(Tally lines, Tally branches, List<FilePart> files, List<CodeCoverage.BareFunction> withoutLines) {}

    record FilePart(
            String path,
            Tally lines,
            Tally branches,
            Tally allLines,
            List<StretchPart> neverRun,
            List<String> neverEntered) {}

    record StretchPart(String function, int from, int to) {}

    record SearchPart(String bounds, long states, long transitions, boolean complete, List<String> gaps) {}

    record RulePart(
            String id,
            String level,
            String standing,
            long tested,
            @Nullable String needs) {}

    record FailurePart(
            String id,
            String rule,
            String cause,
            boolean known,
            String expected,
            String actual,
            String hint,
            String trace,
            @Nullable Integer line,
            String file,
            String replay,
            List<StackPart> stacks,
            boolean dependsOnAddresses,
            @Nullable String foundBy) {}

    record StackPart(String role, int thread, List<CallStack.Frame> frames) {}

    record UnrepeatablePart(String rule, String actual, String trace, String file) {}

    record BaselinePart(String id, String reason, String fate) {}

    private ReportJson() {}

    static String of(Report report) {
        Result result = report.result();
        Coverage coverage = result.coverage();
        Map<String, String> notRun = new LinkedHashMap<>();
        result.unsupported().forEach((engine, reason) -> notRun.put(engine.toString(), reason));
        List<NeverCalledPart> neverCalled = CoverageText.neverCalled(result).entrySet().stream()
                .map(one -> new NeverCalledPart(one.getKey().toString(), one.getValue()))
                .toList();
        Root root = new Root(
                FORMAT,
                VERSION,
                Report.version(),
                Text.word(result.status()),
                result.status().exitCode(),
                target(result),
                options(result),
                seconds(result.elapsed()),
                coverage.of(Count.TRACES),
                coverage.of(Count.STEPS),
                coverage.of(Count.SCENARIOS),
                coverage.of(Count.INTERLEAVINGS),
                new RacesPart(
                        coverage.of(Count.SAMPLED) + coverage.of(Count.STRESSED),
                        coverage.of(Count.SAMPLES) + coverage.of(Count.STRESS_RUNS),
                        coverage.of(Count.UNDECIDED_SAMPLES),
                        coverage.of(Count.SCREENED),
                        coverage.of(Count.WITH_TWO_SWITCHES),
                        coverage.of(Count.RELAXED_RACES),
                        coverage.of(Count.RELAXED_SCHEDULES),
                        coverage.pairsSeen(),
                        coverage.pairsTried(),
                        coverage.notes(),
                        coverage.toleratedRaces()),
                new NotJudged(
                        coverage.of(Count.UNDECIDED),
                        coverage.of(Count.UNSUPPORTED),
                        coverage.of(Count.AVOIDED),
                        coverage.undecidedTraces(),
                        coverage.undecidedRaces()),
                Summary.countsBoundaries(result) ? boundaries(coverage) : null,
                result.searches().stream().map(ReportJson::search).toList(),
                Optional.ofNullable(result.code()).map(ReportJson::code).orElse(null),
                neverCalled,
                CoverageText.neverRaced(result),
                Stream.of(Rule.values()).map(rule -> rule(result, rule)).toList(),
                result.failures().stream().map(one -> failure(report, one)).toList(),
                result.unrepeatable().stream().map(ReportJson::unrepeatable).toList(),
                report.baseline().stream().map(ReportJson::known).toList(),
                result.stoppedEarly(),
                words(result.enginesRun()),
                notRun,
                words(result.enginesNotReached()),
                result.problems());
        Gson gson = new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create();
        return gson.toJson(root) + "\n";
    }

    /** A failure of a report, as an entry for a baseline, and whether that run's own baseline covered it. */
    public record Reported(Baseline.Entry entry, boolean known) {}

    /**
     * The failures that a report lists.
     *
     * @throws InvalidTraceException if the text is not a report of this version
     */
    public static List<Reported> failures(String text, String reason) {
        try {
            JsonObject root = JsonParser.parseString(text).getAsJsonObject();
            if (!field(root, "format").getAsString().equals(FORMAT)
                    || field(root, "version").getAsInt() != VERSION) {
                throw new JsonParseException("another format");
            }
            List<Reported> entries = new ArrayList<>();
            for (JsonElement failure : field(root, "failures").getAsJsonArray()) {
                Baseline.Entry entry = entry(
                        field(failure, "id").getAsString(),
                        reason,
                        field(failure, "trace").getAsString());
                entries.add(new Reported(entry, field(failure, "known").getAsBoolean()));
            }
            return entries;
        } catch (JsonParseException | IllegalStateException | UnsupportedOperationException | NumberFormatException e) {
            throw new InvalidTraceException(0, "not a " + NAME + " of version " + VERSION + ", as check writes it");
        }
    }

    private static Baseline.Entry entry(String id, String reason, String text) {
        try {
            Trace trace = TraceParser.parse(text);
            if (!Failure.isIdOf(id, trace)) {
                throw new InvalidTraceException(0, "its id does not fit its trace");
            }
            return new Baseline.Entry(id, reason, trace.numbered());
        } catch (InvalidTraceException e) {
            throw new InvalidTraceException(0, "the failure '" + Text.line(id) + "' is damaged: " + e.getMessage());
        }
    }

    private static JsonElement field(JsonElement object, String name) {
        JsonElement field = object.getAsJsonObject().get(name);
        if (field == null) {
            throw new JsonParseException("no " + name);
        }
        return field;
    }

    private static TargetPart target(Result result) {
        return new TargetPart(
                result.label(),
                result.target().name(),
                result.target().level().toString(),
                Objects.toString(result.target().claim().profile(), null),
                words(result.target().capabilities()),
                words(result.target().claim().deviations()),
                result.target().claim().countLimit() == Claim.NO_LIMIT
                        ? null
                        : result.target().claim().countLimit());
    }

    private static OptionsPart options(Result result) {
        Duration time = result.options().time();
        return new OptionsPart(
                result.options().seed(),
                words(result.options().engines()),
                time == null ? null : seconds(time),
                result.options().failFast(),
                result.options().shard().toString());
    }

    private static Map<String, Long> boundaries(Coverage coverage) {
        Map<String, Long> crossed = new LinkedHashMap<>();
        Stream.of(Boundary.values()).forEach(boundary -> crossed.put(Words.of(boundary), coverage.of(boundary)));
        return crossed;
    }

    private static CodePart code(CodeCoverage code) {
        return new CodePart(
                code.lines(),
                code.branches(),
                code.files().stream().map(ReportJson::file).toList(),
                code.withoutLines());
    }

    private static FilePart file(SourceFile file) {
        return new FilePart(
                file.path(),
                file.enteredLines(),
                file.branches(),
                file.allLines(),
                file.neverRun().stream()
                        .map(stretch -> new StretchPart(stretch.function(), stretch.from(), stretch.to()))
                        .toList(),
                file.functions().stream()
                        .filter(function -> !function.ran())
                        .map(SourceFile.Function::name)
                        .toList());
    }

    private static SearchPart search(Search search) {
        return new SearchPart(search.bounds(), search.states(), search.transitions(), search.complete(), search.gaps());
    }

    private static RulePart rule(Result result, Rule rule) {
        return new RulePart(
                rule.id(),
                rule.level().toString(),
                Text.word(result.standing(rule)),
                result.tested(rule),
                result.target().lacks(rule).orElse(null));
    }

    private static FailurePart failure(Report report, Failure failure) {
        int line = Listing.printedLine(failure);
        return new FailurePart(
                failure.id(),
                failure.rule().id(),
                report.result().causeOf(failure).lead().id(),
                report.result().isKnown(failure),
                failure.violation().expected(),
                failure.violation().actual(),
                failure.rule().hint(),
                failure.trace().toString(),
                line > 0 ? line : null,
                OutputFolder.FAILURES + "/" + SavedTrace.name(failure),
                report.replay().apply(failure),
                failure.exploration().stacks().stream()
                        .map(stack -> new StackPart(Text.word(stack.role()), stack.thread(), stack.frames()))
                        .toList(),
                failure.exploration().dependsOnAddresses(),
                Optional.ofNullable(failure.exploration().finder())
                        .map(Text::word)
                        .orElse(null));
    }

    private static UnrepeatablePart unrepeatable(Failure failure) {
        return new UnrepeatablePart(
                failure.rule().id(),
                failure.violation().actual(),
                failure.trace().toString(),
                OutputFolder.UNREPEATABLE + "/" + SavedTrace.name(failure));
    }

    private static BaselinePart known(EntryStatus known) {
        return new BaselinePart(known.entry().id(), known.entry().reason(), Text.word(known.fate()));
    }

    private static List<String> words(Collection<? extends Enum<?>> constants) {
        return constants.stream().map(Text::word).sorted().toList();
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }
}
