package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.Breach;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tries smaller traces until none breaks the same rule. A candidate is run only if it is valid and comes earlier in
 * {@link CanonicalForm}'s order, so the passes may propose anything, and the search ends.
 */
public final class Shrinker {

    private final Function<Trace, Verdict> oracle;
    private final BooleanSupplier mayGoOn;
    private final Set<String> tried = new HashSet<>();
    private Failure best;

    /** A pass stops before it has cut its items into many more than so many chunks. */
    private int mostChunks = Integer.MAX_VALUE;

    /** See {@link Schedules#carrying}. It is made when it is first needed for each {@link #best}. */
    private @Nullable UnaryOperator<Trace> carrier;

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
        boolean unused = trace().isConcurrent() && Threads.upTo(best).anyMatch(this::attempt);
        unused = best.culprit().stream()
                .flatMap(culprit -> Slices.around(trace(), culprit))
                .anyMatch(this::attempt);
        cutCoarsely();
        Trace before;
        do {
            before = trace();
            dropNames();
            repeatedly(Crowds::inBulk);
            dropSteps();
            simplifySchedule();
            if (trace().isConcurrent()) {
                repeatedly(Threads::moves);
            }
            if (trace().size() > Candidates.SHORT && !trace().isConcurrent()) {
                mergeObjects();
            }
            if (trace().size() > Candidates.VERY_SHORT) {
                repeatedly(Fillers::replaced);
                repeatedly(Crowds::rolled);
            }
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

    /** A run of a race or of a long trace is slow, so every pass makes its large cuts before any makes its small ones. */
    private void cutCoarsely() {
        for (mostChunks = 4;
                mostChunks < trace().size() && (trace().isConcurrent() || trace().size() > Candidates.LONG); ) {
            int size = trace().size();
            dropNames();
            dropSteps();
            if (trace().isConcurrent()) {
                simplifySchedule();
                boolean unused = Threads.upTo(best).anyMatch(this::attempt);
                if (trace().size() > Candidates.LONG) {
                    repeatedly(Fillers::replaced);
                }
            } else {
                dropUses();
                repeatedly(Spacers::rolled);
                mergeObjects();
            }
            mostChunks *= 4 * trace().size() < 3 * size ? 1 : 2;
        }
        mostChunks = Integer.MAX_VALUE;
    }

    private static List<Step> withoutExpectation(Step step) {
        return step instanceof Step.Call call
                ? call.op() == Op.EXPECT ? List.of() : List.of(call.expecting(null))
                : List.of(step);
    }

    private void dropNames() {
        inChunks(
                () -> Edit.names(trace()).size(),
                (from, to) -> attemptOrRepair(Candidates.withoutNames(trace(), from, to)));
    }

    private void dropSteps() {
        inChunks(
                () -> trace().allSteps().size(),
                (from, to) -> attemptOrRepair(Candidates.withoutSteps(trace(), from, to)));
    }

    private void dropUses() {
        inChunks(
                () -> trace().allSteps().size(), (from, to) -> attemptOrRepair(Spacers.withoutUses(trace(), from, to)));
    }

    private void mergeObjects() {
        inChunks(
                () -> Fillers.objects(trace()).size(),
                (from, to) -> to - from > 1 && attempt(Fillers.asOneObject(trace(), from, to)));
    }

    private boolean attemptOrRepair(Trace candidate) {
        return attempt(candidate) || attempt(Edit.repair(candidate));
    }

    private void simplifySchedule() {
        inChunks(
                () -> Schedule.of(trace())
                        .map(schedule -> schedule.departures().size())
                        .orElse(0),
                (from, to) -> {
                    Schedule schedule = Schedule.of(trace()).orElseThrow();
                    // A target follows a schedule only as nearly as it can, so it is the one that it took that must be
                    // simpler.
                    return Schedules.simpler(schedule, from, to).stream()
                            .map(simpler -> trace().withSchedule(simpler.words()))
                            .anyMatch(candidate -> tried.add(candidate.toString())
                                    && run(
                                            candidate,
                                            failure -> Schedule.of(failure.trace())
                                                    .filter(taken -> Schedules.SIMPLER.compare(taken, schedule) < 0)
                                                    .isPresent()));
                });
    }

    /** Tries to remove halves, then quarters and so on down to single items, each time from the end. A success does not restart it. */
    private void inChunks(IntSupplier items, BiPredicate<Integer, Integer> remove) {
        for (int chunk = Integer.highestOneBit(items.getAsInt());
                chunk > items.getAsInt() / mostChunks / 2;
                chunk /= 2) {
            for (int to = items.getAsInt();
                    to > 0 && mayGoOn.getAsBoolean();
                    to = Math.min(to - chunk, items.getAsInt())) {
                boolean unused = remove.test(Math.max(0, to - chunk), to);
            }
        }
    }

    /** A success does not restart the search, or a number of n bits would take n² runs. */
    private void lowerNumbers() {
        for (int i = 0; i < trace().allSteps().size(); i++) {
            for (long amount : Quantities.reductions(quantityAt(i))) {
                boolean unused = amount < quantityAt(i) && attempt(Candidates.lowered(trace(), i, amount));
            }
        }
    }

    private long quantityAt(int index) {
        List<Step> steps = trace().allSteps();
        return index < steps.size() ? Quantities.of(steps.get(index)) : 0;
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
            carrier = carrier == null ? Schedules.carrying(best) : carrier;
            return run(carrier.apply(canonical).numbered());
        } catch (InvalidTraceException invalid) {
            return false;
        }
    }

    /** Almost any change makes an expectation false, so a broken one must stay broken in the same way. */
    private boolean isSame(Failure other) {
        if (trace().callsInThreads() > Candidates.VERY_SHORT && mayBeJudgedOtherwise(other)) {
            return true;
        }
        return other.rule() == best.rule()
                && (other.rule() != Rule.TRACE_EXPECTATION
                        || other.violation().breach().equals(best.violation().breach()));
    }

    /**
     * In a long race it is chance whether a wrong result has one order to be judged in, and breaks its own rule, or has several. And if it has
     * too many, only the crash that follows is seen. To insist on that crash would keep every step that adds to the orders.
     */
    private boolean mayBeJudgedOtherwise(Failure other) {
        return best.rule() == Rule.RACE_LINEARIZABLE
                || other.rule() == Rule.RACE_LINEARIZABLE
                || (best.violation().mayHideAnother()
                        && other.trace().isConcurrent()
                        && !(other.violation().breach() instanceof Breach.BadEnd));
    }

    private boolean run(Trace candidate) {
        return run(candidate, failure -> true);
    }

    private boolean run(Trace candidate, Predicate<Failure> isBetter) {
        if (oracle.apply(candidate) instanceof Failure failure && isSame(failure) && isBetter.test(failure)) {
            best = failure;
            carrier = null;
            return true;
        }
        return false;
    }
}
