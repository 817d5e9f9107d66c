package dev.arccheck.kit.internal.execute;

import dev.arccheck.kit.internal.execute.Bindings.Named;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.Inspection;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records the state that a step touched, so that the cost of a run stays in proportion to its length. */
final class Snapshots {
    private final Inspection runtime;
    private final Recorder recorder;
    private final Bindings names;
    private final Supplier<ThreadContext> context;
    private final List<Named> died = new ArrayList<>();

    Snapshots(Inspection runtime, Recorder recorder, Bindings names, Supplier<ThreadContext> context) {
        this.runtime = runtime;
        this.recorder = recorder;
        this.names = names;
        this.context = context;
    }

    void died(Named object) {
        died.add(object);
    }

    /** The referent of the slot that a call works on, which the call may unregister it from. */
    @Nullable
    Named referentBefore(Call call) {
        int last = call.operands().size() - 1;
        for (int i = last; i >= 0; i--) {
            if (call.op().operand(i) == Operand.SLOT && names.initializedSlots.contains(call.operand(i))) {
                return names.at(runtime.peekSlot(names.slot(call.operand(i))));
            }
        }
        return null;
    }

    void after(Call call, @Nullable Named referent, boolean topLevel) {
        if (call.op() == Op.EXPECT) {
            return;
        }
        object(referent);
        for (int i = 0; i < call.operands().size(); i++) {
            Operand kind = call.op().operand(i);
            if (kind == Operand.SLOT) {
                slot(call.operand(i));
            } else if (kind.isObject()) {
                object(names.objects.get(call.operand(i)));
            }
        }
        if (call.op().usesPools()) {
            pools();
        }
        if (topLevel && !died.isEmpty()) {
            died.stream()
                    .filter(object -> !call.operands().contains(object.name))
                    .forEach(this::object);
            died.clear();
        }
    }

    void everything() {
        all(slot -> true);
    }

    /** Leaves out the slots that are not initialized, whose storage may be gone. */
    void inUse() {
        all(names.initializedSlots::contains);
    }

    private void all(Predicate<String> slots) {
        names.objects.values().forEach(this::object);
        names.slots.keySet().stream().filter(slots).forEach(this::slot);
        if (runtime instanceof AutoreleasePools) {
            pools();
        }
    }

    private void object(@Nullable Named object) {
        if (object != null && object.isInspectable() && object.equals(names.at(object.address))) {
            recorder.emit(new Event.ObjectSnapshot(object.name, runtime.inspectObject(object.address)));
        }
    }

    private void slot(String name) {
        long slot = names.slot(name);
        long content = runtime.peekSlot(slot);
        Named referent = names.at(content);
        boolean registered = referent != null && referent.madeBy != Op.TAGGED && runtime.isRegistered(slot, content);
        recorder.emit(new Event.SlotSnapshot(name, names.name(content), registered));
    }

    private void pools() {
        recorder.emit(new Event.PoolSnapshot(runtime.inspectPools(context.get())));
    }
}
