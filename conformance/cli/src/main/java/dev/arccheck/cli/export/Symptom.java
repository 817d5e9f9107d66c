package dev.arccheck.cli.export;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an exported test looks for, beyond what it always does: a crash, a hang, a use of freed memory and a second dealloc.
 *
 * @param after the call after which to look, or null for after the threads
 */
record Symptom(Kind kind, Step.@Nullable Call after, String object, String message) {
    Symptom(Kind kind, Step.@Nullable Call after, String object) {
        this(kind, after, object, "");
    }

    enum Kind {
        NOTHING_MORE,
        /** The call gives the result that it gave in the failing run. */
        SAME_RESULT,
        /** Every call of the race does, and no order of the threads explains those results. */
        SAME_RESULTS,
        DIED_EARLY,
        STILL_ALIVE,
        /** The call does not send the object this message. */
        NOT_SENT,
        /** It copies a block to the heap, though it should not. */
        MOVED,
        LEAK
    }

    private static final Set<Rule> OUTLIVING =
            Set.of(Rule.LIFE_NOT_LATE, Rule.POOL_DRAINS, Rule.ASSOC_RELEASES, Rule.RACE_LINEARIZABLE);
    private static final Pattern DUE = Pattern.compile("(retain|release|autorelease|copy) is sent to (\\S+).*");
    private static final Pattern OVERDUE = Pattern.compile("dealloc of ([^ ,]+)");

    /** @throws SetupException if the failure is not one that a program can see from outside */
    static Symptom of(Failure failure, Claim claim, boolean inOwnSchedule) {
        Event at = failure.history().get(failure.violation().position());
        Step.Call culprit = failure.culprit().orElse(null);
        Matcher due = DUE.matcher(failure.violation().expected());

        if ((at instanceof Event.End end && end.outcome() != Outcome.COMPLETED)
                || failure.rule() == Rule.LIFE_ONCE
                || (failure.rule() == Rule.PROPERTY_STRUCT
                        && failure.violation().actual().contains("/"))) {
            return new Symptom(Kind.NOTHING_MORE, null, "");
        } else if (at instanceof Event.Census) {
            return new Symptom(Kind.LEAK, null, "");
        } else if (at instanceof Event.Unordered) {
            throw new SetupException(
                    "a missing memory order does not show in a run on most machines, so it cannot be exported");
        } else if (!inOwnSchedule) {
            // The test checks that an object is alive while a thread holds it, and dead once nobody does.
            return new Symptom(resultsAloneAreWrong(failure, claim) ? Kind.SAME_RESULTS : Kind.NOTHING_MORE, null, "");
        } else if (at instanceof Event.Enter enter
                && enter.callback() == Callback.DEALLOC
                && failure.rule().level() == Level.ARC) {
            return new Symptom(Kind.DIED_EARLY, culprit, enter.object());
        } else if (due.matches() && failure.violation().actual().startsWith("it was not")) {
            return new Symptom(Kind.NOT_SENT, culprit, due.group(2), due.group(1));
        } else if (failure.rule() == Rule.BLOCK_COPY
                && failure.violation().expected().endsWith("stays where it is")) {
            return new Symptom(Kind.MOVED, culprit, "");
        } else if (overdue(failure).isPresent()) {
            return new Symptom(Kind.STILL_ALIVE, culprit, overdue(failure).orElseThrow());
        } else if (at instanceof Event.Return returned
                && !returned.result().isEmpty()
                && failure.rule() != Rule.CLASS_CUSTOM_RR) {
            return new Symptom(Kind.SAME_RESULT, culprit, "");
        }
        throw new SetupException("a failure of " + failure.rule()
                + " of this kind cannot be exported, since the test would have nothing to look at");
    }

    /** The object that outlived its last reference, if that is the failure. */
    static Optional<String> overdue(Failure failure) {
        Matcher expected = OVERDUE.matcher(failure.violation().expected());
        return OUTLIVING.contains(failure.rule()) && expected.lookingAt()
                ? Optional.of(expected.group(1))
                : Optional.empty();
    }

    /** The history up to the violation, and in a race at least until the threads have ended. */
    static List<Event> seen(Failure failure) {
        return failure.history()
                .subList(
                        0,
                        Math.max(
                                        failure.violation().position(),
                                        failure.history().indexOf(new Event.Join()))
                                + 1);
    }

    /** Whether no order of the threads gives these results. If an object died meanwhile, one in which it dies later might. */
    private static boolean resultsAloneAreWrong(Failure failure, Claim claim) {
        List<Event> seen = seen(failure);
        return seen.contains(new Event.Join())
                && seen.stream()
                        .dropWhile(event -> !(event instanceof Event.Fork))
                        .noneMatch(Event.Enter.class::isInstance)
                && Monitor.checkUnordered(seen, claim)
                        .filter(violation -> !violation.expected().startsWith("dealloc of")
                                && !violation.actual().contains("has not begun dealloc"))
                        .isPresent();
    }
}
