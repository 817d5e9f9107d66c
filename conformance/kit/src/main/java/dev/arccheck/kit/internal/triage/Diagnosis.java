package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.cause.SameCause.Likeness;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Parts;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A failure that a part of a larger failure's trace shows by itself. The larger one proves nothing new until this one
 * is mended.
 *
 * @param part that failure, shrunk
 */
record Diagnosis(Failure part, Likeness likeness) {
    /** An expectation holds only of its own trace. What jcstress saw has no history, and cannot be run again. */
    static boolean suits(Failure whole) {
        return whole.rule() != Rule.TRACE_EXPECTATION && !whole.history().isEmpty();
    }

    /**
     * Runs the parts of a shrunk failure's trace. It prefers one that fails at the same place, and of those a listed one.
     *
     * @param listed whether the baseline covers a failure, which shrinking might change
     */
    static Optional<Diagnosis> of(
            Failure whole,
            Function<Trace, Verdict> oracle,
            Predicate<Failure> listed,
            UnaryOperator<Failure> shrinker) {
        List<Failure> failing = Parts.of(whole.trace()).stream()
                .map(oracle)
                .flatMap(verdict -> verdict instanceof Failure part && suits(part) ? Stream.of(part) : Stream.of())
                .sorted(Comparator.comparing((Failure part) -> !SameCause.meet(whole, part))
                        .thenComparing(part -> !listed.test(part)))
                .toList();
        for (Failure part : failing) {
            Failure shrunk = listed.test(part) ? part : shrinker.apply(part);
            Likeness likeness = SameCause.ofPart(whole, part, shrunk);
            if (likeness != Likeness.DIFFERENT) {
                return Optional.of(new Diagnosis(shrunk, likeness));
            }
        }
        return Optional.empty();
    }
}
