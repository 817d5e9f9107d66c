package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.validity.Ownership.Context;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.List;

/**
 * Refuses a trace whose behaviour is not defined, by following its references without running it. It errs toward refusing:
 * whatever it admits is defined for every drain order, teardown order, hand-off and schedule.
 */
public final class Validity {
    private final Ownership ownership = new Ownership(this::steps);
    private final TextRules text = new TextRules(ownership.reliances);
    private final CallRules rules = new CallRules(ownership);
    private boolean sawBadPop;

    /**
     * Checks a whole trace, with its repeats written out.
     *
     * @throws InvalidTraceException if it is not valid
     */
    public static Validity of(List<Step> unrolled) {
        Validity validity = new Validity();
        unrolled.forEach(validity::admit);
        Names.check(unrolled);
        return validity;
    }

    /**
     * Appends a top-level step with no repeat in it.
     *
     * @throws InvalidTraceException if it is not defined here. This instance is then of no further use
     */
    public void admit(Step step) {
        text.check(step);
        ownership.line = step.line();
        try {
            Refusal.MISUSE.unless(!sawBadPop, () -> "nothing can follow a bad pop");
            boolean hadPool = rules.pools.hasPool();
            step(step, false);
            endStep(step, hadPool);
        } catch (Undefined undefined) {
            throw new InvalidTraceException(ownership.line, requireNonNull(undefined.getMessage()));
        }
    }

    /** What the steps so far are defined only with. */
    public Reliances reliances() {
        return ownership.reliances;
    }

    public boolean isUsable(String name) {
        TracedObject object = rules.objects.get(name);
        return object != null && object.isCertain();
    }

    public boolean isMortal(String name) {
        TracedObject object = rules.objects.get(name);
        return object != null && object.mortal;
    }

    /** How many references to the object the trace may release. */
    public long owned(String name) {
        TracedObject object = rules.objects.get(name);
        return object == null ? 0 : object.certain.owned;
    }

    public boolean isInitialized(String slot) {
        return rules.slots.isUsable(slot);
    }

    /** The pools that may be popped, outermost first. */
    public List<String> openPools() {
        return rules.pools.poppable();
    }

    private void steps(List<Step> steps) {
        Step previous = null;
        for (Step step : steps) {
            ownership.line = step.line();
            step(step, previous instanceof Step.Call returning && returning.isAcceptedBy(step));
            previous = step;
        }
    }

    private void step(Step step, boolean paired) {
        if (step instanceof Step.Call call && call.misuse()) {
            rules.checkMisuse(call);
            sawBadPop |= call.op() == Op.POP;
        } else if (step instanceof Step.Call call) {
            rules.check(call, paired);
            boolean counted = call.op() == Op.RELEASE || (call.op() == Op.RETAIN && ownership.context.depth == 0);
            ownership.reliances.mayHold(counted ? 0 : call.times());
        } else if (step instanceof Step.Hook hook) {
            switch (hook.callback()) {
                case DEALLOC -> onDealloc(hook);
                case INITIALIZE -> onInitialize(hook);
                case DESTRUCT -> onDestruct(hook);
            }
        } else if (step instanceof Step.Parallel parallel) {
            parallel(parallel);
        }
    }

    private void onDealloc(Step.Hook hook) {
        TracedObject object = rules.usableAnywhere(hook.object());
        boolean canDie = object.mortal || object.isOnStack();
        Refusal.CALLBACK.unless(
                canDie && !object.mayBeDead() && object.onDealloc == null,
                () -> object.name + (canDie ? " already has an onDealloc block" : " never dies"));
        object.onDealloc = hook;
    }

    private void onDestruct(Step.Hook hook) {
        TracedObject object = rules.usable(hook.object());
        Refusal.CALLBACK.unless(
                (object.traits.contains(Trait.DESTRUCTOR) || object.traits.contains(Trait.IVARS))
                        && !object.hasChangedClass,
                () -> "onDestruct needs an object that keeps the class it was made with, as in: alloc " + object.name
                        + " destructor");
        Refusal.CALLBACK.unless(
                !object.mayBeDead() && object.onDestruct == null,
                () -> object.name + " is dying, or already has an onDestruct block");
        object.onDestruct = hook;
    }

    private void onInitialize(Step.Hook hook) {
        boolean isNew = rules.named(hook.object()).life == TracedObject.Life.UNUSED;
        TracedObject object = rules.usable(hook.object());
        Refusal.CALLBACK.unless(
                object.traits.contains(Trait.UNINITIALIZED) && isNew && ownership.context.depth == 0,
                () -> "onInitialize belongs at top level, before any other use of an object made with: alloc "
                        + object.name + " uninitialized");
        object.initialize = ownership.open(hook.line(), null);
        ownership.within(new Context(object.initialize, null, object, 1), () -> steps(hook.body()));
        if (ownership.needingPool.contains(object.initialize)) {
            // Which pool is current depends on when it runs.
            ownership.reliances.needObjc4();
        }
        Refusal.UNKNOWN_TIME.unless(
                object.isCertain(), () -> "this block gives up the reference that the call which triggers it needs");
    }

    private void parallel(Step.Parallel parallel) {
        for (List<Step> thread : parallel.threads()) {
            ownership.line = thread.isEmpty() ? parallel.line() : thread.get(0).line();
            AsyncBlock block = ownership.open(ownership.line, null);
            ownership.within(new Context(block, null, null, 1), () -> steps(thread));
            ownership.finish(block);
        }
        // Any open block may run on any of these threads.
        rules.slots.noteRaces();
        for (AsyncBlock block : ownership.openBlocks) {
            ownership.line = block.line;
            Refusal.RACY_CELL.unless(
                    block.cellsUsed.stream().noneMatch(StrongCells.Group::isRacy),
                    () ->
                            "this block races with another on a strong variable, an ivar, or a nonatomic property or association");
            if (block.cellsUsed.stream().anyMatch(StrongCells.Group::needsObjc4Lock)) {
                ownership.reliances.needObjc4();
            }
        }
    }

    private void endStep(Step step, boolean hadPool) {
        boolean threads = step instanceof Step.Parallel;
        boolean drains = step instanceof Step.Call call && (call.op() == Op.POP || call.op() == Op.EXIT_THREAD);
        boolean ranWithoutPool = !ownership.needingPool.isEmpty() && (threads || !hadPool);
        ownership.endStep(threads || drains ? ownership::dropPossible : rules.pools::inherit);
        if (ranWithoutPool || (!ownership.needingPool.isEmpty() && !rules.pools.hasPool())) {
            ownership.reliances.needThreadExit();
        }
    }
}
