package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The steps that take a finished trace back to an empty heap. They are judged like any others. */
final class CleanUp {
    private final Set<String> objects = new LinkedHashSet<>();
    private final Set<String> blocks = new LinkedHashSet<>();
    private final Set<String> associationOwners = new LinkedHashSet<>();
    private final Set<Cell> associations = new LinkedHashSet<>();
    private final Set<String> ivarOwners = new LinkedHashSet<>();
    private final Set<String> preset = new LinkedHashSet<>();

    /** Each variable, with an operation that stores into it. */
    private final Map<String, Op> variables = new LinkedHashMap<>();

    private final Set<String> pools = new LinkedHashSet<>();
    private final Set<String> slots = new LinkedHashSet<>();
    private final Set<String> storedNil = new HashSet<>();
    private final Set<String> slotsInBlocks = new HashSet<>();
    private final Set<String> overwritten = new HashSet<>();
    private final List<Call> calls = new ArrayList<>();
    private boolean usesPools;

    private CleanUp() {}

    static List<Call> after(List<Step> unrolled, Descriptor target) {
        CleanUp cleanUp = new CleanUp();
        for (Step step : unrolled) {
            if (step instanceof Call call) {
                cleanUp.note(call, false);
            } else {
                Trace.walk(List.of(step), inner -> {
                    if (inner instanceof Call call) {
                        cleanUp.note(call, true);
                    }
                });
            }
        }
        return cleanUp.plan(target);
    }

    private void note(Call call, boolean inBlock) {
        Footprint footprint = Footprint.of(call);
        if (footprint.allocates()) {
            (call.op() == Op.STACK_BLOCK ? blocks : objects).add(call.subject());
        } else if (footprint.presets()) {
            preset.add(call.subject());
        } else if (footprint.pushes()) {
            pools.add(call.subject());
        } else if (footprint.overwrites()) {
            overwritten.add(call.subject());
        }
        usesPools |= footprint.usesPools();
        footprint.write().ifPresent(write -> {
            Cell cell = write.cell();
            switch (cell.kind()) {
                case ASSOCIATION -> {
                    associationOwners.add(cell.owner());
                    associations.add(cell);
                }
                case IVAR -> ivarOwners.add(cell.owner());
                case STRUCT -> {}
                case VARIABLE -> variables.putIfAbsent(cell.name(), call.op());
                case SLOT -> noteSlot(cell.name(), write.value().equals(Words.NIL) && !footprint.overwrites(), inBlock);
            }
        });
    }

    private void noteSlot(String slot, boolean nil, boolean inBlock) {
        slots.add(slot);
        if (inBlock) {
            slotsInBlocks.add(slot);
        } else if (nil) {
            storedNil.add(slot);
        } else {
            storedNil.remove(slot);
        }
    }

    private List<Call> plan(Descriptor target) {
        // A slot whose last store was nil is not registered, so it is simply abandoned.
        if (!target.claim().has(Deviation.SLOTS_NEED_DESTROY)) {
            slots.removeIf(slot -> storedNil.contains(slot) && !slotsInBlocks.contains(slot));
        }
        // An overwritten slot is never zeroed, so it may dangle.
        Set<String> loadable = new LinkedHashSet<>(slots);
        loadable.removeAll(overwritten);
        add(Op.LOAD_WEAK_RETAINED, loadable);

        // An owner may be alive only through the cycle that is about to be cut.
        add(Op.RETAIN, associationOwners);
        add(Op.RETAIN, ivarOwners);
        if (target.supports(Op.REMOVE_ASSOCIATED)) {
            add(Op.REMOVE_ASSOCIATED, associationOwners);
        } else {
            associations.forEach(
                    cell -> add(Op.SET_ASSOCIATED, cell.owner(), cell.name(), Words.NIL, Words.of(Policy.ASSIGN)));
        }
        ivarOwners.forEach(owner -> add(Op.SET_IVAR, owner, Words.of(Ivars.Kind.STRONG), Words.NIL));
        variables.forEach((variable, store) -> add(store, variable, Words.NIL));
        add(Op.POP, pools);
        if (usesPools && target.has(Capability.THREAD_EXIT)) {
            add(Op.EXIT_THREAD);
        }

        // A preset replaces every reference, so none may be left in a block.
        add(Op.RELEASE, blocks);
        preset.forEach(object -> add(Op.PRESET_COUNT, object, "1"));
        add(Op.RELEASE, objects);
        add(Op.LOAD_WEAK_RETAINED, loadable);
        add(Op.DESTROY_WEAK, slots);
        return calls;
    }

    private void add(Op op, Set<String> subjects) {
        subjects.forEach(subject -> add(op, subject));
    }

    private void add(Op op, String... operands) {
        calls.add(Call.of(op, operands).at(Step.CLEAN_UP));
    }
}
