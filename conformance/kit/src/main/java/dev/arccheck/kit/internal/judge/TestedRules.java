package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Says which rules an event put to the test, when target and exact model agree on it. An event that a runtime with no idea
 * of the rule would get right as well is no test of it. The monitor counts the rules that it judges by itself.
 */
final class TestedRules {
    private final Attribution attribution;
    private final Consumer<Rule> tested;
    private final Map<String, ObjectState> lastSeen = new HashMap<>();

    /** The deallocs and destructors of the current top-level call. It takes two to have an order. */
    private int teardownSteps;

    TestedRules(Attribution attribution, Consumer<Rule> tested) {
        this.attribution = attribution;
        this.tested = tested;
    }

    /** Takes each event before the attribution does. */
    void agreed(Event event) {
        if (event instanceof Event.Call call) {
            called(call.step());
        } else if (event instanceof Event.ObjectSnapshot snapshot) {
            ObjectState before = lastSeen.put(snapshot.object(), snapshot.state());
            if (before != null) {
                changed(snapshot.object(), before, snapshot.state());
            }
        } else if (!(event instanceof Event.Leave)) {
            Rule rule = attribution.rule(event, event);
            if (rule.level() != Level.ARC && couldBreak(rule)) {
                tested.accept(rule);
            }
        }
    }

    private void called(Step.Call call) {
        if (!attribution.isInCall()) {
            teardownSteps = 0;
        }
        if (call.misuse() && call.op() == Op.RELEASE) {
            tested.accept(Rule.COUNT_OVERRELEASE);
        }
    }

    private boolean couldBreak(Rule rule) {
        return switch (rule) {
            case DEALLOC_ORDER, POOL_ORDER -> ++teardownSteps > 1;
            case POOL_PAGES -> attribution.hasCrossed(Boundary.PAGE_TURN, Boundary.PAGE_FREED);
            case COUNT_EXACT, COUNT_TRY_RETAIN, WEAK_REFUSAL, ASSOC_FORBIDDEN -> false; // The monitor has counted it.
            default -> true;
        };
    }

    private void changed(String object, ObjectState before, ObjectState after) {
        boolean counted = after.form() == Form.PACKED || after.form() == Form.RAW;
        Step.Call call = attribution.call();
        boolean changesClass = call.op() == Op.SET_CLASS && call.subject().equals(object);
        if (counted && (changesClass || !sameCount(before, after))) {
            tested.accept(attribution.countRule(after));
        }
        if (!before.isa().equals(after.isa())
                && (after.isa().weaklyReferenced()
                        || after.isa().hasAssoc()
                        || after.isa().hasCxxDtor())) {
            tested.accept(Rule.ISA_FLAGS);
        }
        if (!before.entry().equals(after.entry())) {
            tested.accept(Rule.WEAK_ENTRY);
            if (attribution.hasCrossed(Boundary.TABLE_GROWTH, Boundary.TABLE_SHRINK)) {
                tested.accept(Rule.WEAK_TABLE);
            }
        }
    }

    private static boolean sameCount(ObjectState one, ObjectState other) {
        return one.isa().extraRc() == other.isa().extraRc() && one.record().equals(other.record());
    }
}
