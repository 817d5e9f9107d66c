package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses where searches start and how far they go. */
public final class Exhaustive implements Source {
    /** In {@code tiny}, both releases have transcribed twice by this count. */
    private static final int PAST_TWO_TRANSCRIPTIONS = 7;

    @Override
    public Engine engine() {
        return Engine.EXHAUSTIVE;
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return searches(setup, 2, 2, 0);
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        return Stream.of(
                        searches(setup, 2, 3, 2),
                        searches(setup, 2, 6, 0),
                        searches(setup, 3, 2, 0),
                        searches(setup, 3, 5, 0))
                .flatMap(List::stream);
    }

    private static List<Batch> searches(RunSetup setup, int objects, int slots, int extraCounts) {
        Descriptor target = setup.target();
        Profile claimed = target.claim().profile();
        Profile profile = claimed != null ? claimed : new Profile(Release.OBJC4_779_1, Architecture.TINY);
        boolean tiny = profile.architecture() == Architecture.TINY;
        // Out of process a transition costs a hundred times as much, and tiny's boundaries are not the target's anyway.
        int counts = extraCounts + (setup.inProcess() && tiny ? PAST_TWO_TRANSCRIPTIONS : 3);
        List<Batch> searches = new ArrayList<>(
                List.of(new StateSearch(profile, "a fresh heap", List.of(), new Bounds(objects, slots, counts, 0))));
        if (!tiny) {
            long half = profile.architecture().rcHalf();
            Function<Long, Bounds> around = centre -> new Bounds(objects, slots, 1 + extraCounts, centre);
            searches.add(new StateSearch(
                    profile, "the first overflow", reach(target, 2 * half - 1, 2 * half - 1), around.apply(2 * half)));
            searches.add(new StateSearch(
                    profile, "the second overflow", reach(target, 3 * half - 1, 3 * half - 1), around.apply(3 * half)));
            searches.add(new StateSearch(
                    profile,
                    "a borrow that leaves a side count",
                    reach(target, 4 * half, 2 * half + 1),
                    around.apply(2 * half)));
            searches.add(
                    new StateSearch(profile, "the last borrow", reach(target, 3 * half, half + 1), around.apply(half)));
        }
        return searches;
    }

    /** Steps that take a new object up to {@code peak} and down to {@code count}. */
    private static List<Step> reach(Descriptor target, long peak, long count) {
        Call alloc = Call.of(Op.ALLOC, StateSearch.FIRST);
        if (peak > StateSearch.CHEAP_CALLS && target.supports(Op.PRESET_COUNT)) {
            return List.of(
                    alloc,
                    Call.of(
                            peak == count ? Op.PRESET_COUNT : Op.PRESET_COUNT_FROM_ABOVE,
                            StateSearch.FIRST,
                            Long.toString(count)));
        }
        Call up = Call.of(Op.RETAIN, StateSearch.FIRST).times(peak - 1);
        return peak == count
                ? List.of(alloc, up)
                : List.of(alloc, up, Call.of(Op.RELEASE, StateSearch.FIRST).times(peak - count));
    }
}
