package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which rule an event of the exact model comes under, from the call in progress and the paths that it took. */
final class Attribution {
    private final Deque<Step.Call> open = new ArrayDeque<>();
    private final Set<Boundary> crossed = EnumSet.noneOf(Boundary.class);
    private final Map<String, Long> addresses = new LinkedHashMap<>();

    /** The innermost call in progress, or the one that has just returned. */
    private Step.Call call = Step.Call.of(Op.EXIT_THREAD);

    private long lastPlaced;

    void crossed(Boundary boundary) {
        crossed.add(boundary);
    }

    void placed(long address) {
        lastPlaced = address;
        if (call.op().operand(0) == Operand.NEW_OBJECT) {
            addresses.put(call.subject(), address);
        }
    }

    long addressOf(String object) {
        return addresses.getOrDefault(object, ArcRuntime.NIL);
    }

    /** Follows an event on which target and model agree. */
    void agreed(Event event) {
        if (event instanceof Event.Call next) {
            if (open.isEmpty()) {
                crossed.clear();
            }
            call = next.step();
            open.push(call);
        } else if (event instanceof Event.Sent sent && sent.selector() == Selector.MOVE_TO_HEAP) {
            addresses.put(sent.object(), lastPlaced);
        } else if (event instanceof Event.Leave) {
            call = open.element();
        } else if (event instanceof Event.Return) {
            open.pop();
        }
    }

    Step.Call call() {
        return call;
    }

    boolean isInCall() {
        return !open.isEmpty();
    }

    /** Whether the current top-level call has taken any of these paths. */
    boolean hasCrossed(Boundary... boundaries) {
        return Stream.of(boundaries).anyMatch(crossed::contains);
    }

    Violation difference(int position, Event expected, Event actual) {
        if (expected instanceof Event.ObjectSnapshot model && actual instanceof Event.ObjectSnapshot target) {
            return difference(position, model.object(), model.state(), target.state());
        }
        return new Violation(rule(expected, actual), position, breach(expected, actual));
    }

    private Breach breach(Event expected, Event actual) {
        if (expected instanceof Event.Return due && actual instanceof Event.Return found) {
            return new Breach.WrongResult(due.result(), found.result());
        }
        Wording wording = new Wording(addresses);
        return new Breach.OtherEvent(expected, actual, wording.of(expected), wording.of(actual));
    }

    private Violation difference(int position, String object, ObjectState expected, ObjectState actual) {
        Rule rule;
        Function<ObjectState, String> part;
        if (!Wording.count(expected).equals(Wording.count(actual))) {
            rule = expected.form() == Form.FREED ? Rule.MEMORY_NO_LEAK : countRule(expected);
            part = Wording::count;
        } else if (!expected.isa().equals(actual.isa()) || !expected.record().equals(actual.record())) {
            rule = call.op() == Op.SET_CLASS || expected.form() != Form.PACKED ? countRule(expected) : Rule.ISA_FLAGS;
            part = Wording::flags;
        } else if (!expected.entry().equals(actual.entry())) {
            rule = Rule.WEAK_ENTRY;
            part = Wording::entry;
        } else {
            rule = Rule.WEAK_TABLE;
            part = Wording::table;
        }
        return new Violation(
                rule,
                position,
                new Breach.WrongState(
                        object, object + ": " + part.apply(expected), object + ": " + part.apply(actual)));
    }

    Rule countRule(ObjectState state) {
        if (call.op() == Op.SET_CLASS) {
            return Rule.CLASS_CHANGE;
        } else if (isHandshake()) {
            return Rule.RETURN_HAND_OFF;
        } else if (state.form() != Form.PACKED) {
            return Rule.COUNT_RAW;
        } else if (crossed.contains(Boundary.BORROW)) {
            return Rule.COUNT_BORROW;
        }
        return crossed.contains(Boundary.TRANSCRIPTION) ? Rule.COUNT_TRANSCRIPTION : Rule.COUNT_INLINE;
    }

    private boolean isHandshake() {
        return call.op().accepts() || call.op().returns();
    }

    /** The rule of whichever event is the more particular. */
    Rule rule(Event expected, Event actual) {
        if (expected instanceof Event.End end && end.outcome() == Outcome.ABORTED) {
            return call.op() == Op.POP
                    ? Rule.POOL_BAD_POP
                    : call.op() == Op.SET_ASSOCIATED ? Rule.ASSOC_FORBIDDEN : Rule.WEAK_REFUSAL;
        }
        if (expected instanceof Event.SlotSnapshot model && actual instanceof Event.SlotSnapshot target) {
            return model.content().equals(target.content()) && model.registered() != target.registered()
                    ? Rule.WEAK_ENTRY
                    : Rule.WEAK_RAW_SLOT;
        }
        if (expected instanceof Event.PoolSnapshot model && actual instanceof Event.PoolSnapshot target) {
            return isHandshake() && !crossed.contains(Boundary.COALESCING)
                    ? Rule.RETURN_HAND_OFF
                    : crossed.contains(Boundary.COALESCING) || coalescedMore(target.state(), model.state())
                            ? Rule.POOL_COALESCING
                            : Rule.POOL_PAGES;
        }
        if (expected instanceof Event.Enter enter
                && enter.callback() == Callback.INITIALIZE
                && !(actual instanceof Event.End)) {
            return Rule.CLASS_INITIALIZE;
        }
        Rule rule = callbackRule(actual);
        rule = rule != null ? rule : callbackRule(expected);
        if (rule != null) {
            return rule;
        }
        if (expected instanceof Event.Enter || actual instanceof Event.Enter) {
            return call.op() == Op.POP || call.op() == Op.EXIT_THREAD
                    ? Rule.POOL_ORDER
                    : isHandshake() ? Rule.RETURN_HAND_OFF : Rule.DEALLOC_ORDER;
        }
        return expected instanceof Event.Return ? call.op().resultRule() : Rule.MEMORY_NO_LEAK;
    }

    private boolean coalescedMore(PoolState target, PoolState model) {
        return call.op() != Op.POP
                && target.cells() < model.cells()
                && target.top().stream().anyMatch(cell -> cell.autoreleases() > 1);
    }

    private @Nullable Rule callbackRule(Event event) {
        if (event instanceof Event.End end) {
            return end.outcome().broken().orElse(null);
        } else if (event instanceof Event.Warned warned) {
            return warned.warning() == Warning.OVERRELEASE ? Rule.COUNT_OVERRELEASE : Rule.WEAK_ERROR;
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.INITIALIZE) {
            return Rule.CLASS_INITIALIZE;
        } else if (event instanceof Event.Placed && call.op().operand(0) != Operand.NEW_OBJECT) {
            return Rule.BLOCK_COPY;
        } else if (event instanceof Event.Sent sent) {
            return switch (sent.selector()) {
                case DESTRUCT, DESTRUCT_SUBCLASS -> Rule.DEALLOC_ORDER;
                case COPY -> call.op() == Op.SET_ASSOCIATED ? Rule.ASSOC_COPY : Rule.PROPERTY_COPY;
                case MOVE_TO_HEAP -> Rule.BLOCK_COPY;
                case RETAIN, RELEASE, AUTORELEASE, ALLOWS_WEAK_REFERENCE, RETAIN_WEAK_REFERENCE -> Rule.CLASS_CUSTOM_RR;
            };
        }
        return null;
    }
}
