package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The passes that propose smaller traces. A pass may propose anything, since its caller checks each proposal. */
public final class Candidates {
    interface Pass extends Function<Trace, Stream<Trace>> {}

    /** A trace of more steps is cut coarsely first. */
    static final int LONG = 100;

    /** The passes over pairs of steps wait until the trace is this short. */
    static final int SHORT = 40;

    /** A simplification that only works together with a removal waits until this length. */
    static final int VERY_SHORT = 12;

    /** For a short trace. */
    static final List<Pass> CHEAP = List.of(
            Blocks::asObjects,
            Holders::withoutCells,
            Holders::withoutHooks,
            Rearrangements::merges,
            Simplifications::of,
            Rearrangements::lowerings,
            Rearrangements::transfers,
            Rearrangements::namedKeys);

    /** For a short trace that the cheap passes leave as it is. */
    static final List<Pass> COSTLY = List.of(
            Rearrangements::droppedPairs,
            Rearrangements::unifications,
            Rearrangements::classAtAlloc,
            Simplifications::withoutIvars,
            Holders::withoutOwners,
            Rearrangements::earlierMembers,
            Rearrangements::unrollings,
            Rearrangements::rollings,
            Rearrangements::fusions,
            Rearrangements::hoists,
            Rearrangements::moves);

    /** Two changes at once, for a very short trace. */
    static final List<Pass> COMBINED = List.of(
            trace -> Simplifications.of(trace).flatMap(Edit::droppedSteps),
            trace -> Simplifications.exchanges(trace).flatMap(Candidates::withOneMoreChange));

    private Candidates() {}

    /**
     * The smaller traces that can run on the target, largest cuts first, for a caller that runs the search itself. Each
     * comes earlier in {@link CanonicalForm}'s order, so that search ends.
     */
    public static Stream<Trace> of(Trace trace, Descriptor target) {
        return Stream.of(
                        List.<Pass>of(Candidates::fewerNames, Candidates::fewerSteps, Candidates::lowerNumbers),
                        trace.size() <= SHORT ? CHEAP : List.<Pass>of(),
                        trace.size() <= SHORT ? COSTLY : List.<Pass>of(),
                        trace.size() <= VERY_SHORT ? COMBINED : List.<Pass>of(),
                        List.<Pass>of(Simplifications::withoutPresets))
                .flatMap(List::stream)
                .flatMap(pass -> pass.apply(trace))
                .map(CanonicalForm::of)
                .filter(candidate -> CanonicalForm.SMALLER.compare(candidate, trace) < 0)
                .distinct()
                .filter(candidate -> target.runnable(candidate.numbered()).isPresent());
    }

    /** The trace with the number in one step lowered by so much. */
    static Trace lowered(Trace trace, int index, long amount) {
        return Edit.repair(Quantities.shift(trace, Map.of(index, -amount)));
    }

    /** Drops every step that mentions some of the names. In a long trace most objects have no part in the failure. */
    static Trace withoutNames(Trace trace, int from, int to) {
        return Edit.dropNames(trace, Set.copyOf(Edit.names(trace).subList(from, to)));
    }

    static Trace withoutSteps(Trace trace, int from, int to) {
        return Edit.drop(trace, (i, step) -> i >= from && i < to);
    }

    private static Stream<Trace> lowerNumbers(Trace trace) {
        List<Step> steps = trace.allSteps();
        return IntStream.range(0, steps.size())
                .boxed()
                .flatMap(index -> Quantities.reductions(Quantities.of(steps.get(index))).stream()
                        .map(amount -> lowered(trace, index, amount)));
    }

    private static Stream<Trace> fewerNames(Trace trace) {
        return inChunks(Edit.names(trace).size(), (from, to) -> withoutNames(trace, from, to));
    }

    private static Stream<Trace> fewerSteps(Trace trace) {
        return inChunks(trace.allSteps().size(), (from, to) -> withoutSteps(trace, from, to));
    }

    /** Removes halves, then quarters and so on down to single items, each time from the end. */
    private static Stream<Trace> inChunks(int items, BiFunction<Integer, Integer, Trace> without) {
        return Stream.iterate(Integer.highestOneBit(items), chunk -> chunk > 0, chunk -> chunk / 2)
                .flatMap(chunk -> Stream.iterate(items, to -> to > 0, to -> to - chunk)
                        .map(to -> without.apply(Math.max(0, to - chunk), to)))
                .flatMap(cut -> Stream.of(cut, Edit.repair(cut)));
    }

    private static Stream<Trace> withOneMoreChange(Trace trace) {
        return Stream.of(Stream.of(trace), Edit.droppedSteps(trace), Rearrangements.merges(trace))
                .flatMap(Function.identity())
                .map(Edit::repair);
    }
}
