package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The steps that take a finished trace back to an empty heap. They are judged like any others. */
final class CleanUp {
    private final Set<String> objects = new LinkedHashSet<>();
    private final Set<String> associationOwners = new LinkedHashSet<>();
    private final Set<String> ivarOwners = new LinkedHashSet<>();
    private final Set<String> preset = new LinkedHashSet<>();
    private final Set<String> variables = new LinkedHashSet<>();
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
        switch (call.op()) {
            case ALLOC, ALLOC_BESIDE -> objects.add(call.subject());
            case SET_ASSOCIATED -> associationOwners.add(call.subject());
            case SET_IVAR -> ivarOwners.add(call.subject());
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE -> preset.add(call.subject());
            case STORE_STRONG -> variables.add(call.subject());
            case PUSH -> pools.add(call.subject());
            case INIT_WEAK, INIT_WEAK_OR_NIL, STORE_WEAK, STORE_WEAK_OR_NIL, OVERWRITE_WEAK, COPY_WEAK, MOVE_WEAK -> {
                slots.add(call.subject());
                if (call.op() == Op.OVERWRITE_WEAK) {
                    overwritten.add(call.subject());
                }
                if (inBlock) {
                    slotsInBlocks.add(call.subject());
                } else if (call.operand(1).equals(Words.NIL) && call.op() != Op.OVERWRITE_WEAK) {
                    storedNil.add(call.subject());
                } else {
                    storedNil.remove(call.subject());
                }
            }
            default -> {}
        }
        usesPools |= call.op().usesPools();
    }

    private List<Call> plan(Descriptor target) {
        // A slot whose last store was nil is not registered, so it is simply abandoned.
        slots.removeIf(slot -> storedNil.contains(slot) && !slotsInBlocks.contains(slot));
        // An overwritten slot is never zeroed, so it may dangle.
        Set<String> loadable = new LinkedHashSet<>(slots);
        loadable.removeAll(overwritten);
        add(Op.LOAD_WEAK_RETAINED, loadable);

        // An owner may be alive only through the cycle that is about to be cut.
        add(Op.RETAIN, associationOwners);
        add(Op.RETAIN, ivarOwners);
        add(Op.REMOVE_ASSOCIATED, associationOwners);
        ivarOwners.forEach(owner -> add(Op.SET_IVAR, owner, Words.of(Ivars.Kind.STRONG), Words.NIL));
        variables.forEach(variable -> add(Op.STORE_STRONG, variable, Words.NIL));
        add(Op.POP, pools);
        if (usesPools && target.has(Capability.THREAD_EXIT)) {
            add(Op.EXIT_THREAD);
        }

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
