package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.validity.Custody.Context;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Unroller;
import dev.arccheck.spec.trace.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks a trace step by step, by following its references without running it. It errs toward refusing: whatever it
 * admits is defined for every drain order, teardown order, hand-off and schedule.
 *
 * <p>A generator works through a {@link Draft}, and asks what is usable between steps.
 */
public final class Ownership {
    private final Custody custody = new Custody(this::block);
    private final CallRules rules = new CallRules(custody);
    private final Map<String, Operand> kinds = new HashMap<>();
    private long calls;
    private boolean sawParallel;
    private boolean sawMisuse;
    private boolean sawBadPop;

    /**
     * What a valid trace needs.
     *
     * @throws InvalidTraceException if it is not valid
     */
    public static Needs check(Trace trace) {
        Ownership ownership = new Ownership();
        List<Step> steps = Unroller.unroll(trace.steps());
        steps.forEach(ownership::admitUnrolled);
        Names.check(steps);
        return ownership.needs();
    }

    /** Appends a top-level step. */
    void admit(Step step) {
        Unroller.unroll(List.of(step)).forEach(this::admitUnrolled);
    }

    /** Whether the refusal of this step has left everything as it was. */
    boolean isIntactAfter(Step refused) {
        return refused instanceof Call call && !call.misuse() && !custody.disturbed && custody.context.depth == 0;
    }

    public Needs needs() {
        return new Needs(custody.level, custody.capabilities);
    }

    public boolean isUsable(String object) {
        Subject subject = rules.find(object);
        return subject != null && subject.isCertain();
    }

    /** How many references to the object the trace may release. */
    public long owned(String object) {
        Subject subject = rules.find(object);
        return subject == null || !subject.mortal ? 0 : subject.owned;
    }

    public boolean isInitialized(String slot) {
        return rules.slots.isUsable(slot);
    }

    /** The pools that may be popped, outermost first. */
    public List<String> openPools() {
        return rules.pools.poppable();
    }

    private void admitUnrolled(Step step) {
        try {
            Trace.walk(List.of(step), this::survey);
            custody.line = step.line();
            if (sawBadPop) {
                throw new Refusal("nothing can follow a bad pop");
            }
            boolean hadPool = rules.pools.hasPool();
            step(step, false);
            quiesce(step, hadPool);
        } catch (Refusal refusal) {
            throw new InvalidTraceException(custody.line, requireNonNull(refusal.getMessage()));
        }
    }

    /** What holds of a step whether or not it ever runs. */
    private void survey(Step step) {
        custody.line = step.line();
        if (step instanceof Call call) {
            call.op().capability().ifPresent(custody.capabilities::add);
            for (int i = 0; i < call.operands().size(); i++) {
                if (call.names(i)) {
                    declare(call.operand(i), call.op().operand(i));
                }
            }
            for (Trait trait : call.traits()) {
                custody.capabilities.add(trait.capability());
                if (!custody.level.includes(trait.level())) {
                    custody.level = trait.level();
                }
            }
            calls += call.times();
            sawMisuse |= call.misuse();
        } else if (step instanceof Step.Parallel) {
            if (sawParallel) {
                throw new Refusal("a trace has at most one parallel block");
            }
            sawParallel = true;
            custody.capabilities.add(Capability.THREADS);
        }
        if (sawMisuse) {
            custody.level = Level.OBJC4;
        }
        if (sawMisuse && sawParallel) {
            throw new Refusal("misuse is defined only in a trace with no parallel block");
        }
        if (calls > Limits.CALLS) {
            throw new Refusal(
                    "the trace passes the limit of " + Limits.CALLS + " calls here, with each xN multiplied out");
        }
    }

    private void declare(String name, Operand position) {
        Operand kind = position.isObject() ? Operand.OBJECT : position;
        Operand earlier = kinds.putIfAbsent(name, kind);
        if (earlier != null && earlier != kind) {
            throw new Refusal(name + " is the name of " + noun(earlier) + ", but " + noun(kind) + " belongs here");
        }
    }

    private static String noun(Operand kind) {
        return (kind == Operand.OBJECT ? "an " : "a ") + Words.of(kind);
    }

    private void block(List<Step> steps) {
        Step previous = null;
        for (Step step : steps) {
            custody.line = step.line();
            step(step, previous instanceof Call returning && returning.isAcceptedBy(step));
            previous = step;
        }
    }

    private void step(Step step, boolean paired) {
        if (step instanceof Call call && call.misuse()) {
            rules.checkMisuse(call);
            sawBadPop |= call.op() == Op.POP;
        } else if (step instanceof Call call) {
            rules.check(call, paired);
        } else if (step instanceof Step.Hook hook) {
            arm(hook);
        } else if (step instanceof Step.Parallel parallel) {
            parallel(parallel);
        }
    }

    private void arm(Step.Hook hook) {
        Trace.walk(hook.body(), step -> {
            if (step instanceof Step.Parallel) {
                throw new Refusal("a parallel block cannot stand inside a callback");
            } else if (step instanceof Call call
                    && (call.op() == Op.PRESET_COUNT || call.op() == Op.PRESET_COUNT_FROM_ABOVE)) {
                // Refused even if the block never runs, since the clean-up undoes each preset in the text.
                custody.line = call.line();
                throw new Refusal(call.op() + " cannot stand inside a callback or a thread");
            }
        });
        boolean untouched = rules.named(hook.object()).untouched;
        Subject object = rules.usable(hook.object());
        if (hook.callback() == Callback.DEALLOC) {
            if (!object.mortal || object.doomed || object.onDealloc != null) {
                throw new Refusal(object.name + (object.mortal ? " already has an onDealloc block" : " never dies"));
            }
            object.onDealloc = hook;
            return;
        }
        if (!object.traits.contains(Trait.UNINITIALIZED) || !untouched || custody.context.depth > 0) {
            throw new Refusal("onInitialize belongs at top level, before any other use of an object made with: alloc "
                    + object.name + " uninitialized");
        }
        Task task = custody.openTask(object);
        object.pending = task;
        object.initializer = task;
        custody.within(new Context(task, null, object, 1), () -> block(hook.body()));
        if (!object.isCertain()) {
            throw new Refusal("this block gives up the reference that the call which triggers it needs");
        }
    }

    private void parallel(Step.Parallel parallel) {
        if (parallel.threads().isEmpty() || parallel.threads().size() > Limits.THREADS) {
            throw new Refusal("a parallel block has 1 to " + Limits.THREADS + " threads");
        }
        for (List<Step> thread : parallel.threads()) {
            if (thread.stream()
                            .mapToLong(step -> step instanceof Call call ? call.times() : 1)
                            .sum()
                    > Limits.THREAD_CALLS) {
                throw new Refusal("a thread passes the limit of " + Limits.THREAD_CALLS + " calls");
            }
            custody.line = thread.isEmpty() ? parallel.line() : thread.get(0).line();
            Task task = custody.openTask(null);
            custody.within(new Context(task, null, null, 1), () -> block(thread));
            custody.finish(task);
        }
        // Any open task may run on any of these threads.
        for (Task task : custody.openTasks()) {
            if (task.cellsUsed.stream().anyMatch(Cells::isRacy)) {
                custody.line = task.line;
                throw new Refusal(
                        "this block races with another on a strong variable, an ivar or a nonatomic association");
            }
            if (task.cellsUsed.stream().anyMatch(Cells::needsObjc4Lock)) {
                custody.level = Level.OBJC4;
            }
        }
    }

    private void quiesce(Step step, boolean hadPool) {
        boolean threads = step instanceof Step.Parallel;
        boolean drains = step instanceof Call call && (call.op() == Op.POP || call.op() == Op.EXIT_THREAD);
        boolean unpooled = custody.isPoolNeeded() && (threads || !hadPool);
        custody.quiesce(threads || drains ? custody::settle : rules.pools::inherit);
        if (unpooled || (custody.isPoolNeeded() && !rules.pools.hasPool())) {
            custody.capabilities.add(Capability.THREAD_EXIT);
        }
    }
}
