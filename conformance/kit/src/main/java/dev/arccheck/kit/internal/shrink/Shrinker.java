package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Tries smaller traces until none breaks the same rule. A candidate is run only if it is valid and comes earlier in
 * {@link CanonicalForm}'s order, so the passes may propose anything, and the search ends.
 */
public final class Shrinker {
    private final Function<Trace, Verdict> oracle;
    private final BooleanSupplier mayGoOn;
    private final Set<String> tried = new HashSet<>();
    private Failure best;

    private Shrinker(Failure failure, Function<Trace, Verdict> oracle, BooleanSupplier mayGoOn) {
        this.best = failure;
        this.oracle = oracle;
        this.mayGoOn = mayGoOn;
    }

    /**
     * The smallest failure found, whose trace is numbered as it prints.
     *
     * @param oracle judges a valid trace
     * @param mayGoOn is asked before each run; unless it says no, the result has no step that can be removed
     */
    public static Failure shrink(Failure failure, Function<Trace, Verdict> oracle, BooleanSupplier mayGoOn) {
        return new Shrinker(failure, oracle, mayGoOn).shrink();
    }

    /** The failure without its misuse steps, if it fails without them too. They silence the monitor, and so skew the rule. */
    public static Failure withoutNeedlessMisuse(Failure failure, Function<Trace, Verdict> oracle) {
        Trace lawful = Edit.drop(failure.trace(), (i, step) -> step instanceof Step.Call call && call.misuse());
        return !lawful.equals(failure.trace())
                        && oracle.apply(Edit.repair(lawful)) instanceof Failure plainer
                        && plainer.rule() != Rule.TRACE_EXPECTATION
                ? plainer
                : failure;
    }

    /**
     * Only takes away: steps, traits, and part of a number. {@link #shrink} tries all of that too, so a shrunk trace that
     * this changes shows that the target has changed.
     */
    public static Failure prune(Failure failure, Function<Trace, Verdict> oracle) {
        return prune(failure, oracle, Simplifications::withoutTraits);
    }

    /**
     * For a shrink that was cut short. A baseline relies on a shrunk trace having nothing that can simply be taken away,
     * and on its having the same traits and policies whatever the seed.
     */
    public static Failure finish(Failure failure, Function<Trace, Verdict> oracle) {
        return prune(failure, oracle, Simplifications::withPlainerModifiers);
    }

    private static Failure prune(Failure failure, Function<Trace, Verdict> oracle, Candidates.Pass modifiers) {
        Shrinker shrinker = new Shrinker(failure, oracle, () -> true);
        Trace before;
        do {
            before = shrinker.trace();
            shrinker.dropSteps();
            shrinker.lowerNumbers();
            if (shrinker.trace().size() <= Candidates.SHORT) {
                shrinker.repeatedly(Rearrangements::lowerings);
                shrinker.repeatedly(modifiers);
            }
        } while (!before.equals(shrinker.trace()));
        return shrinker.best;
    }

    private Trace trace() {
        return best.trace();
    }

    private Failure shrink() {
        Trace bare = best.rule() == Rule.TRACE_EXPECTATION
                ? trace()
                : Trace.of(Edit.each(trace(), (i, step) -> withoutExpectation(step))
                        .steps());
        if (!run(CanonicalForm.of(bare).numbered())) {
            return best;
        }
        boolean unused = best.culprit().stream()
                .flatMap(culprit -> Slices.around(trace(), culprit))
                .anyMatch(this::attempt);
        Trace before;
        do {
            before = trace();
            dropNames();
            dropSteps();
            lowerNumbers();
            if (trace().size() <= Candidates.SHORT) {
                Candidates.CHEAP.forEach(this::repeatedly);
            }
            if (trace().size() <= Candidates.SHORT && before.equals(trace())) {
                Candidates.COSTLY.forEach(this::repeatedly);
            }
            if (trace().size() <= Candidates.VERY_SHORT && !trace().isConcurrent() && before.equals(trace())) {
                Candidates.COMBINED.forEach(this::repeatedly);
            }
            if (before.equals(trace())) {
                // Last, because every run after it may take a million calls.
                repeatedly(Simplifications::withoutPresets);
            }
        } while (!before.equals(trace()));
        return best;
    }

    private static List<Step> withoutExpectation(Step step) {
        return step instanceof Step.Call call
                ? call.op() == Op.EXPECT ? List.of() : List.of(call.expecting(null))
                : List.of(step);
    }

    private void dropNames() {
        inChunks(() -> Edit.names(trace()), (from, to) -> Candidates.withoutNames(trace(), from, to));
    }

    private void dropSteps() {
        inChunks(() -> trace().allSteps(), (from, to) -> Candidates.withoutSteps(trace(), from, to));
    }

    /** Removes halves, then quarters and so on down to single items, each time from the end. A success does not restart it. */
    private void inChunks(Supplier<List<?>> items, BiFunction<Integer, Integer, Trace> without) {
        for (int chunk = Integer.highestOneBit(items.get().size()); chunk > 0; chunk /= 2) {
            for (int to = items.get().size();
                    to > 0 && mayGoOn.getAsBoolean();
                    to = Math.min(to - chunk, items.get().size())) {
                Trace candidate = without.apply(Math.max(0, to - chunk), to);
                boolean unused = attempt(candidate) || attempt(Edit.repair(candidate));
            }
        }
    }

    private void lowerNumbers() {
        for (int i = 0; i < trace().allSteps().size(); i++) {
            int index = i;
            repeatedly(trace -> Candidates.lowerNumbersAt(trace, index));
        }
    }

    private void repeatedly(Candidates.Pass pass) {
        while (mayGoOn.getAsBoolean() && pass.apply(trace()).anyMatch(this::attempt)) {
            // Each success gives the pass a new trace to work from.
        }
    }

    private boolean attempt(Trace candidate) {
        Trace canonical = CanonicalForm.of(candidate);
        if (CanonicalForm.SMALLER.compare(canonical, trace()) >= 0
                || !mayGoOn.getAsBoolean()
                || !tried.add(canonical.toString())) {
            return false;
        }
        try {
            ValidTrace.of(canonical);
            return run(canonical.numbered());
        } catch (InvalidTraceException invalid) {
            return false;
        }
    }

    /** Almost any change makes an expectation false, so a broken one must stay broken in the same way. */
    private boolean isSame(Failure other) {
        return other.rule() == best.rule()
                && (other.rule() != Rule.TRACE_EXPECTATION
                        || other.violation().breach().equals(best.violation().breach()));
    }

    private boolean run(Trace candidate) {
        if (oracle.apply(candidate) instanceof Failure failure && isSame(failure)) {
            best = failure;
            return true;
        }
        return false;
    }
}
