package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A trace that breaks a rule, with the history that shows it.
 *
 * @param modifiersInId whether another failure has the same rule and kinds of operation, so that the id must say more
 */
public record Failure(Trace trace, Violation violation, History history, Exploration exploration, boolean modifiersInId)
        implements Verdict {
    private static final int MOST_EVENTS = 5_000;

    public Failure(Trace trace, Violation violation, List<Event> events, Exploration exploration) {
        this(trace, violation, History.of(events), exploration, false);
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

    /** The kinds of operation in the trace, sorted. */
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

    /**
     * The fixed words in the trace that change what an operation does, sorted: traits, policies, kinds of ivar, the null
     * key and the mark of misuse.
     */
    public static Set<String> modifiers(Trace trace) {
        Set<String> words = new TreeSet<>();
        Trace.walk(trace.steps(), step -> {
            if (step instanceof Step.Call call) {
                for (int i = 0; i < call.operands().size(); i++) {
                    Operand kind = call.op().operand(i);
                    if (!call.names(i) && !kind.isObject() && kind != Operand.COUNT) {
                        words.add(call.operand(i));
                    }
                }
                if (call.misuse()) {
                    words.add("misuse");
                }
            }
        });
        return words;
    }

    /** {@code RULE-HASH}: a hash of the kinds of operation, and of the modifiers only if that is needed. */
    public String id() {
        return id(rule(), trace, modifiersInId);
    }

    public Failure withModifiersInId(boolean wanted) {
        return new Failure(trace, violation, history, exploration, wanted);
    }

    /** Whether some run could give this failure this id. */
    public boolean mayHaveId(String id) {
        return isIdOf(id, rule(), trace);
    }

    /** Whether a failure of this trace could have this id. */
    public static boolean isIdOf(String id, Trace trace) {
        return Stream.of(Rule.values()).anyMatch(rule -> isIdOf(id, rule, trace));
    }

    private static boolean isIdOf(String id, Rule rule, Trace trace) {
        return id.startsWith(rule.id())
                && (id(rule, trace, false).equals(id) || id(rule, trace, true).equals(id));
    }

    private static String id(Rule rule, Trace trace, boolean withModifiers) {
        String words =
                String.join(" ", kinds(trace)) + (withModifiers ? "; " + String.join(" ", modifiers(trace)) : "");
        return rule.id() + "-" + HexFormat.of().toHexDigits(words.hashCode());
    }

    /** A rough cause, before shrinking. Only a few failures of each are worth shrinking. */
    public String symptom() {
        return rule()
                + (trace.isConcurrent()
                        ? " in a race"
                        : culprit().map(call -> " at " + call.op()).orElse(""));
    }
}
