package dev.arccheck.cli.html;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a target has shown of its objects and weak slots up to one event of its history. It knows no rule, so it follows a
 * target that has gone wrong just as it does a correct one.
 *
 * @param slots what the last store or load of each slot gave, or {@link #UNKNOWN}
 */
record Observed(Map<String, Life> objects, Map<String, String> slots) {
    static final Observed NOTHING = new Observed(Map.of(), Map.of());

    /** The slot may have changed since the target last showed what it holds. */
    static final String UNKNOWN = "?";

    /** How far the object's dealloc has got. */
    enum Life {
        LIVE,
        DEALLOCATING,
        DEAD
    }

    /** The state after each of these positions. */
    static Map<Integer, Observed> after(History history, Set<Integer> positions) {
        Observed now = new Observed(new HashMap<>(), new HashMap<>());
        Map<Integer, Observed> states = new HashMap<>();
        for (int position = 0; position < history.size(); position++) {
            now.observe(history, position);
            if (positions.contains(position)) {
                states.put(position, new Observed(new TreeMap<>(now.objects), new TreeMap<>(now.slots)));
            }
        }
        return states;
    }

    private void observe(History history, int position) {
        Event event = history.get(position);
        if (event instanceof Event.Return returned) {
            returned(history.invocationAt(position).orElseThrow().step(), returned.result());
        } else if (event instanceof Event.Sent sent && sent.selector() == Selector.MOVE_TO_HEAP) {
            objects.put(sent.object(), Life.LIVE);
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC) {
            objects.put(enter.object(), Life.DEALLOCATING);
            slots.replaceAll((slot, content) -> content.equals(enter.object()) ? UNKNOWN : content);
        } else if (event instanceof Event.Leave leave && leave.callback() == Callback.DEALLOC) {
            objects.put(leave.object(), Life.DEAD);
        } else if (event instanceof Event.SlotSnapshot snapshot) {
            slots.put(snapshot.slot(), snapshot.content());
        }
    }

    private void returned(Step.Call call, String result) {
        Footprint footprint = Footprint.of(call);
        // A block on the stack never gets a dealloc, so it is drawn only once it is on the heap.
        if (footprint.allocates() && call.op() != Op.STACK_BLOCK) {
            objects.put(call.subject(), Life.LIVE);
        }
        if (footprint.moves()) {
            slots.put(call.operand(1), UNKNOWN);
        }
        if (footprint.closesSlot()) {
            slots.remove(call.subject());
        } else {
            // A copy has no result, and a target may declare that a store has none.
            slotOf(call).ifPresent(slot -> slots.put(slot, result.isEmpty() ? UNKNOWN : result));
        }
    }

    /** The weak slot or weak ivar that the call writes or reads. */
    private static Optional<String> slotOf(Step.Call call) {
        List<Operand> signature = call.op().signature();
        if (signature.contains(Operand.IVAR) && call.ivar() == Ivars.Kind.WEAK) {
            return Optional.of(call.subject() + "." + call.operand(1));
        }
        return signature.contains(Operand.SLOT) ? Optional.of(call.subject()) : Optional.empty();
    }
}
