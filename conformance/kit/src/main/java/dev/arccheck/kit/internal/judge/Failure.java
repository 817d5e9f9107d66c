package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A trace that breaks a rule, with the history that shows it. */
public record Failure(Trace trace, Violation violation, History history, Exploration exploration) implements Verdict {
    private static final int MOST_EVENTS = 5_000;

    public Failure(Trace trace, Violation violation, List<Event> events, Exploration exploration) {
        this(trace, violation, History.of(events), exploration);
    }

    /** For a sequential trace: without what followed the violation, or the start of a very long history. */
    Failure abridged() {
        if (trace.isConcurrent()) {
            return this;
        }
        int end = Math.min(history.size(), violation.position() + 1);
        int start = 0;
        for (int i = 0; i < end - MOST_EVENTS; i++) {
            if (history.get(i) instanceof Event.Call && history.isTopLevel(i)) {
                start = i;
            }
        }
        Violation moved = new Violation(rule(), violation.position() - start, violation.breach());
        return new Failure(trace, moved, history.subList(start, end), exploration);
    }

    public Rule rule() {
        return violation.rule();
    }

    /** The call in which, or just after which, the rule was broken. */
    public Optional<Step.Call> culprit() {
        return culpritPosition().map(position -> ((Event.Call) history.get(position)).step());
    }

    /** Where that call is in the history. */
    public Optional<Integer> culpritPosition() {
        if (violation.position() >= history.size()) {
            return Optional.empty();
        }
        Event at = history.get(violation.position());
        if (at instanceof Event.Census || at instanceof Event.Join) {
            return Optional.empty();
        }
        // A snapshot, say, belongs to the call that has just returned.
        for (int position = violation.position(); position >= 0; position--) {
            Event event = history.get(position);
            if (event.thread() == at.thread()
                    && (event instanceof Event.Call || event instanceof Event.Return || event instanceof Event.Leave)) {
                return history.invocationAt(position).map(History.Invocation::position);
            }
        }
        return Optional.empty();
    }

    /** Whether the start of the history has been left out. */
    public boolean mayBeAbridged() {
        return !trace.isConcurrent() && history.size() >= MOST_EVENTS;
    }

    /** The kinds of operation in the trace, sorted. With the rule, they identify a shrunk failure. */
    public Set<String> kinds() {
        return kinds(trace);
    }

    public static Set<String> kinds(Trace trace) {
        Set<String> kinds = new TreeSet<>();
        Trace.walk(trace.steps(), step -> kind(step).ifPresent(kinds::add));
        return kinds;
    }

    /** The step's keyword. A repeat has none, since it only abbreviates. */
    public static Optional<String> kind(Step step) {
        if (step instanceof Step.Call call) {
            return Optional.of(call.op().toString());
        } else if (step instanceof Step.Hook hook) {
            return Optional.of(hook.callback().keyword());
        }
        return step instanceof Step.Parallel ? Optional.of("parallel") : Optional.empty();
    }

    /** {@code RULE-HASH}: the same for the same rule and kinds of operation, whatever the seed or machine. */
    public String id() {
        return id(rule(), trace);
    }

    /** Whether a failure of this trace could have this id. */
    public static boolean isIdOf(String id, Trace trace) {
        return Stream.of(Rule.values()).anyMatch(rule -> id(rule, trace).equals(id));
    }

    private static String id(Rule rule, Trace trace) {
        return rule.id() + "-"
                + HexFormat.of().toHexDigits(String.join(" ", kinds(trace)).hashCode());
    }

    /** A rough cause, before shrinking. Only a few failures of each are worth shrinking. */
    public String symptom() {
        return rule()
                + (trace.isConcurrent()
                        ? " in a race"
                        : culprit().map(call -> " at " + call.op()).orElse(""));
    }
}
