package dev.arccheck.kit.check;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.shrink.Parts;
import dev.arccheck.spec.Rule;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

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

    /** Runs the parts of a shrunk failure's trace, and prefers one that fails at the same place. */
    static Optional<Diagnosis> of(Failure whole, Function<Trace, Verdict> oracle, UnaryOperator<Failure> shrinker) {
        // An expectation holds only of its own trace. What jcstress saw has no history, and cannot be run again.
        if (whole.rule() == Rule.TRACE_EXPECTATION || whole.history().isEmpty()) {
            return Optional.empty();
        }
        Optional<Failure> elsewhere = Optional.empty();
        for (Trace trace : Parts.of(whole.trace())) {
            if (!(oracle.apply(trace) instanceof Failure part) || part.rule() == Rule.TRACE_EXPECTATION) {
                continue;
            }
            boolean samePlace = isSamePlace(whole, part);
            if (samePlace || trace.isConcurrent()) {
                Failure shrunk = shrinker.apply(part);
                // Two races meet at their parallel block. A failure that needs no threads says nothing about them.
                if ((samePlace || shrunk.trace().isConcurrent()) && !shrunk.id().equals(whole.id())) {
                    return Optional.of(new Diagnosis(shrunk, true));
                }
            } else if (!whole.trace().isConcurrent()) {
                elsewhere = elsewhere.or(() -> Optional.of(part));
            }
        }
        return elsewhere
                .map(shrinker)
                .filter(part -> !part.id().equals(whole.id()))
                .map(part -> new Diagnosis(part, false));
    }

    private static boolean isSamePlace(Failure whole, Failure part) {
        return (OUTLIVING.contains(whole.rule()) && OUTLIVING.contains(part.rule()))
                || (whole.culprit().isPresent()
                        && whole.culprit()
                                .map(Diagnosis::place)
                                .equals(part.culprit().map(Diagnosis::place)));
    }

    /** A step's line or, as the clean-up has no lines, its words. */
    private static Object place(Step.Call call) {
        return call.line() == Step.CLEAN_UP ? call : call.line();
    }
}
