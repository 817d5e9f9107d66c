package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.trace.Trait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules for weak slots. */
final class SlotUse {
    private final Custody custody;
    private final Map<String, Slot> slots = new HashMap<>();

    SlotUse(Custody custody) {
        this.custody = custody;
    }

    boolean isUsable(String name) {
        Slot slot = slots.get(name);
        return slot != null && slot.initialized && slot.holder == null;
    }

    /** A slot that is about to be initialized. */
    Slot fresh(String name) {
        Slot slot = slots.computeIfAbsent(name, unused -> new Slot());
        if (slot.initialized && !(slot.storedNil && slot.writers.isEmpty())) {
            throw new Refusal("slot " + name + " is initialized already; store into it, or destroy it first");
        }
        monopolize(name, slot);
        slot.initialized = true;
        slot.values.clear();
        slot.sure = true;
        return slot;
    }

    /** A slot that must be initialized whenever the current step runs. */
    Slot use(String name) {
        Slot slot = slots.get(name);
        if (slot == null || !slot.initialized || (slot.holder != null && !slot.holder.equals(custody.context.task))) {
            throw new Refusal("slot " + name + (slot != null && slot.holder != null ? " may not be" : " is not")
                    + " initialized here");
        }
        custody.join(slot.users);
        return slot;
    }

    void destroy(String name) {
        Slot slot = use(name);
        monopolize(name, slot);
        slot.initialized = false;
    }

    /** The slot's storage must exist, though it may have been destroyed. */
    void peek(String name) {
        Slot slot = slots.get(name);
        if (slot == null || slot.holder != null) {
            use(name);
        }
    }

    private void monopolize(String name, Slot slot) {
        Task task = custody.context.task;
        for (Task other : slot.users) {
            if (!other.equals(task)) {
                throw new Refusal("slot " + name + " may be in use by the block that starts at line " + other.line);
            }
        }
        custody.join(slot.users);
        if (task != null && slot.holder == null) {
            slot.holder = task;
            task.onClose.add(() -> slot.holder = null);
        }
    }

    /** Stores an object, or with {@code null} something that needs no tracking. */
    void store(Slot slot, @Nullable Subject value, boolean nil) {
        boolean accepted = value != null && !custody.isSelf(value) && !value.traits.contains(Trait.REFUSES_WEAK);
        write(slot, accepted ? List.of(requireNonNull(value)) : List.of(), true);
        slot.storedNil = nil && slot.sure;
    }

    void copy(Slot destination, Slot source, boolean move) {
        if (custody.context.task != null) {
            watch(source);
        }
        write(destination, List.copyOf(source.values), source.sure);
        destination.storedNil = false;
        if (move) {
            // The source is either unchanged or nil.
            write(source, List.copyOf(source.values), false);
        }
    }

    private void write(Slot slot, List<Subject> values, boolean sure) {
        custody.join(slot.writers);
        slot.sure = sure && slot.writers.isEmpty();
        if (slot.writers.isEmpty()) {
            slot.values.clear();
        }
        slot.values.addAll(values);
        if (slot.watched) {
            values.forEach(custody::escape);
        }
    }

    /**
     * The object that a load certainly gives. If that is not known, each that it may give is taken to live until the
     * end of the trace, where the runner releases it.
     */
    Optional<Subject> load(Slot slot) {
        if (custody.context.task != null) {
            watch(slot);
        } else if (slot.sure && slot.values.stream().allMatch(Subject::isCertain)) {
            return slot.values.stream()
                    .filter(value -> !value.traits.contains(Trait.REFUSES_LOAD))
                    .findFirst();
        } else {
            escape(slot);
        }
        return Optional.empty();
    }

    private void watch(Slot slot) {
        slot.watched = true;
        escape(slot);
    }

    private void escape(Slot slot) {
        slot.values.forEach(custody::escape);
        if (!slot.sure) {
            // Nothing more can be learnt of a value that has escaped, and forgetting it keeps the next load cheap.
            slot.values.removeIf(value -> !custody.isSelf(value));
        }
    }
}
