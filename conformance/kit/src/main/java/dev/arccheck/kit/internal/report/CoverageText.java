package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.SourceFile;
import dev.arccheck.kit.internal.code.Tally;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a check reached of the runtime, and what it did not, as items for the rows of a summary. */
public final class CoverageText {
    private static final int MOST_NAMED = 5;

    private CoverageText() {}

    public static List<String> reached(Result result) {
        CodeCoverage code = result.code();
        if (code == null) {
            return List.of(
                    "not seen: that takes a JVM runtime whose classes can be loaded twice, or a library on x86-64");
        }
        List<String> items = new ArrayList<>();
        if (code.lines().all() > 0) {
            items.add(share(code.lines(), "lines"));
        }
        if (!code.withoutLines().isEmpty()) {
            items.add(share(code.instructionsWithoutLines(), "instructions") + " with no debug information");
        }
        items.add(share(code.branches(), "branches") + " of the functions entered");
        return items;
    }

    /** As in "45 of 50 lines (90%)". It is rounded down, so that only all is 100%. */
    public static String share(Tally tally, String things) {
        return Text.number(tally.reached()) + " of " + Text.number(tally.all()) + " " + things
                + (tally.all() == 0 ? "" : " (" + 100 * tally.reached() / tally.all() + "%)");
    }

    /** The largest stretches. */
    static List<String> neverRun(CodeCoverage code) {
        return firstFew(Stream.concat(
                        code.neverRun().stream().map(CoverageText::stretch),
                        code.withoutLines().stream()
                                .filter(function -> function.instructions().missed() > 0)
                                .map(function ->
                                        Text.count(function.instructions().missed(), "instruction") + " of "
                                                + function(function.name())))
                .toList());
    }

    public static String stretch(SourceFile.Stretch stretch) {
        return Text.line(stretch.file().name()) + ":" + stretch.from()
                + (stretch.to() > stretch.from() ? "-" + stretch.to() : "") + " in " + function(stretch.function());
    }

    static List<String> neverEntered(CodeCoverage code) {
        return firstFew(code.neverEntered().stream().map(CoverageText::function).toList());
    }

    public static String function(String name) {
        return Text.line(Text.withoutTemplateArguments(name));
    }

    /** The places at which threads were seen to conflict, and between which no switch was tried. */
    public static List<String> neverRaced(Result result) {
        return Stream.concat(
                        result.coverage().pairsNotTried().stream(),
                        Stream.ofNullable(result.code()).flatMap(code -> code.neverPaused().stream()))
                .map(Text::line)
                .toList();
    }

    /** For each capability that the target declares, the operations and traits of it that no trace used. */
    public static Map<Capability, List<String>> neverCalled(Result result) {
        Descriptor target = result.target();
        Map<Capability, List<String>> unused = new EnumMap<>(Capability.class);
        for (Op op : Op.values()) {
            // A history has a plain release in the place of releaseLoaded.
            if (op != Op.RELEASE_LOADED
                    && !result.coverage().wasCalled(op)
                    && op.omittedBy().filter(target.claim()::has).isEmpty()) {
                op.capability()
                        .filter(target::has)
                        .ifPresent(capability -> unused.computeIfAbsent(capability, key -> new ArrayList<>())
                                .add(op.toString()));
            }
        }
        for (Trait trait : Trait.values()) {
            if (target.supports(trait) && !result.coverage().wasUsed(trait)) {
                unused.computeIfAbsent(trait.capability(), key -> new ArrayList<>())
                        .add(Words.of(trait));
            }
        }
        return unused;
    }

    public static List<String> neverCalledItems(Result result) {
        return neverCalled(result).entrySet().stream()
                .map(entry -> entry.getKey() + " (" + String.join(", ", entry.getValue()) + ")")
                .toList();
    }

    static List<String> firstFew(List<String> items) {
        return Stream.concat(
                        items.stream().limit(MOST_NAMED),
                        Stream.of("and " + Text.number(items.size() - MOST_NAMED) + " more")
                                .filter(unused -> items.size() > MOST_NAMED))
                .toList();
    }
}
