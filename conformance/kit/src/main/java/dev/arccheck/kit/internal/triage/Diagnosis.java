package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Parts;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A failure that a part of a larger failure's trace shows by itself. The larger one proves nothing new until this one
 * is mended.
 *
 * @param part that failure, shrunk
 * @param samePlace whether both go wrong at one place. If not, the larger one goes wrong first, and may be a second
 *     defect that only needs the same steps
 */
record Diagnosis(Failure part, boolean samePlace) {
    /** Each says that an object outlived its last reference. They differ only in who held that reference. */
    private static final Set<Rule> OUTLIVING = Set.of(Rule.LIFE_NOT_LATE, Rule.POOL_DRAINS, Rule.ASSOC_RELEASES);

    /** An expectation holds only of its own trace. What jcstress saw has no history, and cannot be run again. */
    static boolean suits(Failure whole) {
        return whole.rule() != Rule.TRACE_EXPECTATION && !whole.history().isEmpty();
    }

    /**
     * Runs the parts of a shrunk failure's trace. It prefers one that fails at the same place, and of those a listed one.
     *
     * @param listed whether the baseline has a failure's id, which shrinking might change
     */
    static Optional<Diagnosis> of(
            Failure whole,
            Function<Trace, Verdict> oracle,
            Predicate<Failure> listed,
            UnaryOperator<Failure> shrinker) {
        List<Failure> failing = Parts.of(whole.trace()).stream()
                .map(oracle)
                .flatMap(verdict -> verdict instanceof Failure part && suits(part) ? Stream.of(part) : Stream.of())
                .sorted(Comparator.comparing((Failure part) ->
                                !isSamePlace(whole, part) && !part.trace().isConcurrent())
                        .thenComparing(part -> !listed.test(part)))
                .toList();
        for (Failure part : failing) {
            Failure shrunk = listed.test(part) ? part : shrinker.apply(part);
            // Two races meet at their parallel block. A later failure that needs no threads says nothing about them.
            boolean samePlace = isSamePlace(whole, part) || shrunk.trace().isConcurrent();
            if ((samePlace || (mayFollowFrom(whole, shrunk) && !getsPast(whole, part)))
                    && !Whereabouts.disagree(whole, shrunk)
                    && !shrunk.id().equals(whole.id())) {
                return Optional.of(new Diagnosis(shrunk, samePlace));
            }
        }
        return Optional.empty();
    }

    /** Something that is merely left over cannot stop a run, and a wrong result does not make a later call wait. */
    private static boolean mayFollowFrom(Failure whole, Failure part) {
        return !whole.trace().isConcurrent()
                && (isLeftOver(whole) || !isLeftOver(part))
                && (whole.rule() != Rule.RUN_NO_HANG || part.rule() == Rule.RUN_NO_HANG);
    }

    /** Whether the call at which the part goes wrong gave another result in the whole, and was right there. */
    private static boolean getsPast(Failure whole, Failure part) {
        Optional<Step.Call> culprit = part.culprit()
                .filter(call -> call.line() > 0 && call.op().answer().showsState());
        return part.history().get(part.violation().position()) instanceof Event.Return
                && culprit.isPresent()
                && whole.history().stream()
                        .limit(whole.culpritPosition().orElse(whole.violation().position()))
                        .anyMatch(event ->
                                event instanceof Event.Call call && call.step().equals(culprit.get()));
    }

    /** Whether it says that an object or its bookkeeping stayed. */
    static boolean isLeftOver(Failure failure) {
        return OUTLIVING.contains(failure.rule()) || failure.rule() == Rule.MEMORY_NO_LEAK;
    }

    private static boolean isSamePlace(Failure whole, Failure part) {
        return (OUTLIVING.contains(whole.rule()) && OUTLIVING.contains(part.rule()))
                || (place(whole).isPresent() && place(whole).equals(place(part)));
    }

    /** The failing call's line or, as the clean-up has no lines, its words. */
    private static Optional<Object> place(Failure failure) {
        return failure.culprit()
                .filter(call -> call.line() != Step.NO_LINE)
                .map(call -> call.line() == Step.CLEAN_UP ? call : call.line());
    }
}
