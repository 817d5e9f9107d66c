package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.model.exact.Environment;
import dev.arccheck.model.exact.ModelRuntime;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where some steps leave the exact model.
 *
 * @param objects the live ones
 * @param slots the content of each that is initialized
 */
record ModelState(Map<String, ObjectState> objects, Map<String, Long> counts, Map<String, String> slots) {
    static ModelState after(List<Step> steps, Profile profile) {
        ValidSteps valid = new ValidSteps(needs -> true);
        if (!valid.offer(steps)) {
            throw new ToolException("the search made an invalid trace:\n" + Trace.of(steps));
        }
        ModelState state = new ModelState(new LinkedHashMap<>(), new HashMap<>(), new LinkedHashMap<>());
        Program program = Program.bare(steps, true);
        Interpreter model =
                new Interpreter(program, host -> new ModelRuntime(profile, new FreshAddresses(), host), event -> {
                    if (event instanceof Event.ObjectSnapshot object) {
                        state.objects.put(object.object(), object.state());
                    } else if (event instanceof Event.SlotSnapshot slot
                            && valid.validity().isInitialized(slot.slot())) {
                        state.slots.put(slot.slot(), slot.content());
                    }
                });
        model.before();
        model.after();
        state.objects.values().removeIf(object -> object.form() == Form.FREED);
        state.objects
                .keySet()
                .forEach(name -> state.counts.put(name, valid.validity().owned(name)));
        return state;
    }

    /** Equal for states that differ only in names. A weak entry already says how many slots hold its object. */
    Object key() {
        Map<List<Object>, Integer> kinds = new HashMap<>();
        objects.values()
                .forEach(object -> kinds.merge(
                        List.of(object.form(), object.isa(), object.record(), object.entry()), 1, Integer::sum));
        return List.of(kinds, slots.size());
    }

    private static final class FreshAddresses implements Environment {
        private long address;

        @Override
        public long nextAddress() {
            address += 16;
            return address;
        }

        @Override
        public long nextToDie() {
            return ArcRuntime.NIL;
        }

        @Override
        public void crossed(Boundary boundary) {}
    }
}
