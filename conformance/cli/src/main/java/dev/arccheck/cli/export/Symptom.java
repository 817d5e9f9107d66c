package dev.arccheck.cli.export;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Breach;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an exported test looks for, beyond what it always does: a crash, a hang, a use of freed memory, a second dealloc
 * and a torn struct.
 *
 * @param after the call after which to look, or null for after the threads
 */
record Symptom(Sign sign, Step.@Nullable Call after) {
    sealed interface Sign {}

    record NothingMore() implements Sign {}

    /** The call gives the result that it gave in the failing run. */
    record SameResult() implements Sign {}

    /** Every call of the race does, and no order of the threads explains those results. */
    record SameResults() implements Sign {}

    record DiedEarly(String object) implements Sign {}

    record StillAlive(String object) implements Sign {}

    /** Once the clean-up of a race on real threads is over, some object is still alive. */
    record AnyAlive() implements Sign {}

    /** During the call, the object is sent the message fewer times than this. */
    record SentTooSeldom(String object, Selector selector, long times) implements Sign {}

    /** The call copies this block to the heap, though it should not. */
    record Moved(String object) implements Sign {}

    record Leak() implements Sign {}

    /**
     * Chooses a sign that shows with the defect, and not without.
     *
     * @param seen the failure's history up to its violation, and in a race at least until the threads have ended
     * @param inOwnSchedule whether the test makes its calls in the order of that history
     * @throws SetupException if the failure is not one that a program can see from outside
     */
    static Symptom of(Failure failure, History seen, Claim claim, boolean inOwnSchedule) {
        Breach breach = failure.violation().breach().underlying();
        if (breach instanceof Breach.MissingOrder
                || breach instanceof Breach.DataRace
                || failure.history().stream()
                        .anyMatch(event -> !Breach.cause(event).isEmpty())) {
            throw new SetupException(
                    "a missing memory order does not show in a run on most machines, so it cannot be exported");
        } else if (breach instanceof Breach.BadEnd bad && bad.end().outcome() == Outcome.OUT_OF_BOUNDS) {
            throw new SetupException("an access to the bytes before a block does not fault, so it cannot be exported");
        } else if (breach instanceof Breach.BadEnd && seen.stream().anyMatch(Event.Census.class::isInstance)) {
            // The run ended only when its trace was repeated, as it is to look for a leak.
            return new Symptom(new Leak(), null);
        } else if (showsByItself(breach)) {
            return new Symptom(new NothingMore(), null);
        } else if (breach instanceof Breach.Leak) {
            return new Symptom(new Leak(), null);
        } else if (wantsAbort(breach)) {
            throw new SetupException("a missing abort cannot be exported, since the mended runtime would end the test");
        } else if (!inOwnSchedule) {
            // The test always checks that an object is alive while a thread holds it.
            return new Symptom(
                    breach instanceof Breach.MissingDealloc
                            ? new AnyAlive()
                            : resultsAloneAreWrong(seen, claim) ? new SameResults() : new NothingMore(),
                    null);
        } else if (breach instanceof Breach.NilWhileAlive) {
            return new Symptom(
                    new SameResult(), lastNil(seen, failure.violation().position()));
        }
        return new Symptom(
                signAfterCulprit(breach)
                        .orElseThrow(() -> new SetupException("a failure of " + failure.rule()
                                + " of this kind cannot be exported, since the test would have nothing to look at")),
                failure.culprit().orElse(null));
    }

    private static boolean showsByItself(Breach breach) {
        return breach instanceof Breach.BadEnd
                || breach instanceof Breach.SecondDealloc
                || breach instanceof Breach.TornStruct
                || (breach instanceof Breach.OtherEvent other && isBadEnd(other.found()) && !isBadEnd(other.due()));
    }

    private static boolean wantsAbort(Breach breach) {
        return breach instanceof Breach.MissingAbort
                || (breach instanceof Breach.OtherEvent other && isBadEnd(other.due()));
    }

    private static boolean isBadEnd(Event event) {
        return event instanceof Event.End end && end.outcome() != Outcome.COMPLETED;
    }

    private static Optional<Sign> signAfterCulprit(Breach breach) {
        if (breach instanceof Breach.WrongResult || breach instanceof Breach.WrongCount) {
            return Optional.of(new SameResult());
        } else if (breach instanceof Breach.EarlyDealloc early) {
            return Optional.of(new DiedEarly(early.object()));
        } else if (breach instanceof Breach.MissingDealloc late) {
            return Optional.of(new StillAlive(late.object()));
        } else if (breach instanceof Breach.MissingMessage missing) {
            Event.Sent due = missing.due();
            return Optional.of(new SentTooSeldom(due.object(), due.selector(), due.times()));
        } else if (breach instanceof Breach.MissingDestructor missing) {
            return Optional.of(new SentTooSeldom(missing.object(), missing.destructor(), 1));
        } else if (breach instanceof Breach.NeedlessMove move) {
            return Optional.of(new Moved(move.object()));
        } else if (breach instanceof Breach.OtherEvent other && other.due() instanceof Event.Return) {
            return deallocated(other.found()).map(DiedEarly::new);
        } else if (breach instanceof Breach.OtherEvent other && other.found() instanceof Event.Return) {
            return deallocated(other.due()).map(StillAlive::new);
        }
        return Optional.empty();
    }

    private static Optional<String> deallocated(Event event) {
        return event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC
                ? Optional.of(enter.object())
                : Optional.empty();
    }

    /** A nil from a weak load is known to be wrong only once no call is in progress, which may be some calls later. */
    private static Step.Call lastNil(History seen, int violation) {
        List<History.Invocation> nils = seen.invocations().stream()
                .filter(call -> call.step().op().answer() == Answer.VALUE
                        && call.response()
                                .filter(response -> response.position() <= violation
                                        && response.result().equals(Words.NIL))
                                .isPresent())
                .toList();
        return nils.get(nils.size() - 1).step();
    }

    /** Whether no order of the threads gives these results. If an object died meanwhile, one in which it dies later might. */
    private static boolean resultsAloneAreWrong(History seen, Claim claim) {
        return seen.contains(new Event.Join())
                && seen.stream()
                        .dropWhile(event -> !(event instanceof Event.Fork))
                        .noneMatch(Event.Enter.class::isInstance)
                && Monitor.checkUnordered(seen, claim)
                        .map(violation -> violation.breach().underlying())
                        .filter(breach ->
                                !(breach instanceof Breach.MissingDealloc || breach instanceof Breach.NilWhileAlive))
                        .isPresent();
    }
}
