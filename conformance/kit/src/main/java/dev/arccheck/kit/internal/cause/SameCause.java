package dev.arccheck.kit.internal.cause;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Parts;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides whether two failures have one cause. There is one question for each stage of a failure's life: whether it is
 * worth shrinking, whether a baseline lists it, and under which other failure it is reported.
 */
public final class SameCause {
    /** How far the evidence goes. */
    public enum Likeness {
        /** Both go wrong at one place. If one is known, so is the other. */
        SAME,
        /** A guess, which is good enough to group a report, but not to let a build pass. */
        PROBABLE,
        DIFFERENT
    }

    /** Each says that an object outlived its last reference. They differ only in who held that reference. */
    private static final Set<Rule> OUTLIVING = Set.of(Rule.LIFE_NOT_LATE, Rule.POOL_DRAINS, Rule.ASSOC_RELEASES);

    /** Another seed may shrink the same defect to a somewhat smaller trace: by half, or by a few calls. */
    private static final int SLACK_CALLS = 8;

    private SameCause() {}

    /** Whether taking steps and traits from a failure could leave one of those found. If not, it is worth shrinking. */
    public static boolean mayContain(Failure raw, List<Signature> found) {
        return contained(raw, found).findAny().isPresent();
    }

    /** Races are few, and most break one of two rules. So a race must really fail with only a finding's operations. */
    public static boolean raceContains(Failure raw, List<Signature> found, Function<Trace, Verdict> oracle) {
        return contained(raw, found)
                .flatMap(signature -> Parts.within(raw.trace(), signature.kinds()).stream())
                .distinct()
                .anyMatch(part -> Failure.kinds(part).equals(raw.kinds())
                        || (oracle.apply(part) instanceof Failure failure && failure.rule() == raw.rule()));
    }

    /** The same for a long race, whose oracle runs one schedule. */
    public static boolean longRaceContains(Failure raw, List<Signature> found, Function<Trace, Verdict> oracle) {
        List<Set<String>> kinds =
                contained(raw, found).map(Signature::kinds).distinct().toList();
        return !kinds.isEmpty()
                && oracle.apply(raw.trace().numbered()) instanceof Failure numbered
                && kinds.stream()
                        .flatMap(some -> Parts.withinRace(numbered, some).stream())
                        .anyMatch(
                                part -> oracle.apply(part) instanceof Failure failure && failure.rule() == raw.rule());
    }

    private static Stream<Signature> contained(Failure raw, List<Signature> found) {
        Signature whole = Signature.of(raw);
        return found.stream()
                .filter(part -> part.rule() == whole.rule()
                        && whole.kinds().containsAll(part.kinds())
                        && whole.modifiers().containsAll(part.modifiers()));
    }

    /** Whether a shrunk failure has the signature of the one that was stored under this id with this trace. */
    public static boolean hasSignatureOf(Failure shrunk, String id, Trace stored) {
        return shrunk.mayHaveId(id) && Signature.of(shrunk).equals(Signature.of(shrunk.rule(), stored));
    }

    /**
     * Whether a shrunk failure is the stored one, found again. A count that goes wrong at 2 has the signature of one that
     * goes wrong at 65,536, so it must also be about as hard to reach.
     */
    public static boolean repeats(Failure shrunk, String id, Trace stored) {
        return hasSignatureOf(shrunk, id, stored)
                && 2 * calls(shrunk.trace().steps()) + SLACK_CALLS >= calls(stored.steps());
    }

    /** With repeats and each {@code xN} multiplied out, and a preset as the retains that it stands for. */
    public static double calls(List<Step> steps) {
        double calls = 0;
        for (Step step : steps) {
            if (step instanceof Step.Call call) {
                calls += call.op().signature().contains(Operand.COUNT) ? call.count() : call.times();
            }
            for (List<Step> block : step.blocks()) {
                calls += calls(block) * (step instanceof Step.Repeat repeat ? repeat.count() : 1);
            }
        }
        return calls;
    }

    /**
     * For a shrunk failure and that of one of its {@link Parts}. If they go wrong at different places, the whole goes wrong
     * first, and may be a second defect that only needs the same steps.
     *
     * @param shrunk the part, shrunk
     */
    public static Likeness ofPart(Failure whole, Failure part, Failure shrunk) {
        if (endElsewhere(whole, shrunk) || Signature.of(shrunk).equals(Signature.of(whole))) {
            return Likeness.DIFFERENT;
        } else if (meet(whole, part, shrunk)) {
            return Likeness.SAME;
        }
        return mayFollowFrom(whole, shrunk) && !getsPast(whole, part) ? Likeness.PROBABLE : Likeness.DIFFERENT;
    }

    /** Whether a part that has yet to be shrunk goes wrong where the whole does. */
    public static boolean meet(Failure whole, Failure part) {
        return meet(whole, part, part);
    }

    /** Two races meet at their parallel block. A later failure that needs no threads says nothing about them. */
    private static boolean meet(Failure whole, Failure part, Failure shrunk) {
        return shrunk.trace().isConcurrent()
                || (OUTLIVING.contains(whole.rule()) && OUTLIVING.contains(part.rule()))
                || (place(whole).isPresent() && place(whole).equals(place(part)));
    }

    /**
     * For two shrunk failures of which neither is a part of the other. They seem one if they end at the same lines, need a
     * pause at the same lines, re-enter the runtime from the same line, or leave something over after the same operations.
     */
    public static Likeness ofUnrelated(Failure one, Failure other) {
        boolean endAlike = one.rule() == other.rule()
                && one.trace().isConcurrent() == other.trace().isConcurrent()
                && share(Whereabouts::endings, one, other);
        boolean leaveAlike = isLeftOver(one)
                && isLeftOver(other)
                && !one.trace().isConcurrent()
                && one.kinds().equals(other.kinds());
        return endAlike
                        || leaveAlike
                        || share(Whereabouts::pauses, one, other)
                        || share(Whereabouts::interruptions, one, other)
                ? Likeness.PROBABLE
                : Likeness.DIFFERENT;
    }

    private static boolean share(Function<Failure, Set<List<CallStack.Frame>>> places, Failure one, Failure other) {
        Set<List<CallStack.Frame>> these = places.apply(one);
        return !these.isEmpty() && these.equals(places.apply(other));
    }

    /** Whether both end the same way, such as by hanging, and at different lines. */
    private static boolean endElsewhere(Failure one, Failure other) {
        List<CallStack.Frame> these = innermostEndings(one);
        List<CallStack.Frame> those = innermostEndings(other);
        return one.rule() == other.rule() && !these.isEmpty() && !those.isEmpty() && Collections.disjoint(these, those);
    }

    private static List<CallStack.Frame> innermostEndings(Failure failure) {
        return Whereabouts.endings(failure).stream()
                .map(frames -> frames.get(0))
                .toList();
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
    private static boolean isLeftOver(Failure failure) {
        return OUTLIVING.contains(failure.rule()) || failure.rule() == Rule.MEMORY_NO_LEAK;
    }

    /** The failing call's line or, as the clean-up has no lines, its words. */
    private static Optional<Object> place(Failure failure) {
        return failure.culprit()
                .filter(call -> call.line() != Step.NO_LINE)
                .map(call -> call.line() == Step.CLEAN_UP ? call : call.line());
    }
}
