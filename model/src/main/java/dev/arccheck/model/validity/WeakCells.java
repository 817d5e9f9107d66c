package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.trace.Trait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When the use of a weak slot or ivar is defined, and what a load is sure to give. */
final class WeakCells {
    /** What is known of one weak slot or ivar. */
    static final class Slot {
        /** The mortal objects that it may hold, less some that are taken to live until the end anyway. */
        final Set<TracedObject> values = new LinkedHashSet<>();

        /** Whether it certainly holds the one object in {@link #values}, if there is one. */
        boolean sure = true;

        boolean initialized;
        boolean storedNil;
        boolean readByBlock;
        boolean movedFrom;

        /** The open block that initialized or destroyed it, and so has it to itself. */
        @Nullable
        AsyncBlock exclusiveTo;

        final Set<AsyncBlock> users = new LinkedHashSet<>();
        final Set<AsyncBlock> writers = new HashSet<>();
    }

    private final Ownership ownership;
    private final Map<String, Slot> slots = new HashMap<>();

    /** The slots and ivars that any block has used. */
    private final Set<Slot> usedByBlocks = new HashSet<>();

    WeakCells(Ownership ownership) {
        this.ownership = ownership;
    }

    boolean isUsable(String name) {
        Slot slot = slots.get(name);
        return slot != null
                && slot.initialized
                && (slot.exclusiveTo == null || slot.exclusiveTo.equals(ownership.context.block));
    }

    void open(String name) {
        Slot slot = slots.computeIfAbsent(name, unused -> new Slot());
        Refusal.SLOT.unless(
                !slot.initialized || (slot.storedNil && slot.writers.isEmpty()),
                () -> "slot " + name + " is initialized already; store into it, or destroy it first");
        if (slot.initialized) {
            ownership.reliances.ruleOut(Deviation.SLOTS_NEED_DESTROY);
        }
        makeExclusive(name, slot);
        slot.initialized = true;
        slot.values.clear();
        slot.sure = true;
    }

    /** A slot that must be initialized whenever the current step runs. */
    Slot use(String name) {
        Slot slot = slots.get(name);
        Refusal.SLOT.unless(
                isUsable(name),
                () -> "slot " + name + (slot != null && slot.exclusiveTo != null ? " may not be" : " is not")
                        + " initialized here");
        return use(requireNonNull(slot));
    }

    Slot use(Slot slot) {
        if (ownership.join(slot.users)) {
            usedByBlocks.add(slot);
        }
        if (slot.movedFrom) {
            ownership.reliances.ruleOut(Deviation.MOVES_END_SOURCE);
        }
        return slot;
    }

    /** The open blocks are about to run on threads. */
    void noteRaces() {
        for (Slot slot : usedByBlocks) {
            if (slot.users.size() > 1) {
                ownership.reliances.ruleOut(Deviation.NO_RACING_SLOT_CALLS);
                if (!slot.writers.isEmpty()) {
                    ownership.reliances.ruleOut(Deviation.NO_RACING_SLOT_WRITES);
                }
            }
        }
    }

    void close(String name) {
        Slot slot = use(name);
        makeExclusive(name, slot);
        slot.initialized = false;
    }

    /** The slot's storage must exist, though it may have been destroyed. */
    void peek(String name) {
        Slot slot = slots.get(name);
        if (slot == null || slot.exclusiveTo != null) {
            use(name);
        }
    }

    private void makeExclusive(String name, Slot slot) {
        AsyncBlock block = ownership.context.block;
        for (AsyncBlock other : slot.users) {
            Refusal.SLOT.unless(other.equals(block), () -> "slot " + name + " may be in use by " + other);
        }
        ownership.join(slot.users);
        if (block != null && slot.exclusiveTo == null) {
            slot.exclusiveTo = block;
            block.onClose.add(() -> slot.exclusiveTo = null);
        }
    }

    /** Stores a mortal object, or with none, nil or an immortal. */
    void store(Slot slot, Optional<TracedObject> value, boolean nil) {
        if (value.filter(ownership::isInOwnDealloc).isPresent()) {
            ownership.reliances.ruleOut(Deviation.NO_DYING_STORES);
        }
        write(
                slot,
                value.filter(object -> !ownership.isInOwnDealloc(object) && !object.traits.contains(Trait.REFUSES_WEAK))
                        .map(List::of)
                        .orElse(List.of()),
                true);
        slot.storedNil = nil && slot.sure;
    }

    void copy(Slot destination, Slot source, boolean moves) {
        if (ownership.context.block != null) {
            source.readByBlock = true;
            escape(source);
        }
        write(destination, List.copyOf(source.values), source.sure);
        destination.storedNil = false;
        if (moves) {
            // The source is either unchanged or nil.
            write(source, List.copyOf(source.values), false);
            source.movedFrom = true;
            if (source.users.stream().anyMatch(other -> !other.equals(ownership.context.block))) {
                ownership.reliances.ruleOut(Deviation.MOVES_END_SOURCE);
            }
        }
    }

    private void write(Slot slot, List<TracedObject> values, boolean sure) {
        ownership.join(slot.writers);
        slot.sure = sure && slot.writers.isEmpty();
        if (slot.writers.isEmpty()) {
            slot.values.clear();
        }
        slot.values.addAll(values);
        if (slot.readByBlock) {
            values.forEach(ownership::escape);
        }
    }

    /**
     * The object that a load certainly gives. If that is not known, each that it may give is taken to live until the end
     * of the trace, where the runner releases it.
     */
    Optional<TracedObject> load(Slot slot) {
        if (ownership.context.block == null && slot.sure && slot.values.stream().allMatch(TracedObject::isCertain)) {
            return slot.values.stream()
                    .filter(value -> !value.traits.contains(Trait.REFUSES_LOAD))
                    .findFirst();
        }
        slot.readByBlock |= ownership.context.block != null;
        escape(slot);
        return Optional.empty();
    }

    private void escape(Slot slot) {
        slot.values.forEach(ownership::escape);
        if (!slot.sure) {
            // Nothing more can be learnt of a value that has escaped, and forgetting it keeps the next load cheap.
            slot.values.removeIf(value -> !ownership.isInOwnDealloc(value));
        }
    }
}
