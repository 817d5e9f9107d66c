package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.pool.OpenPools;
import dev.arccheck.model.validity.TracedObject.Life;
import dev.arccheck.model.validity.TracedObject.References;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who holds each reference, and what follows when the last certain one goes. */
final class Ownership {
    /** Where steps run: in sequence or in an asynchronous block, and inside whose callback. */
    static final class Context {
        final @Nullable AsyncBlock block;
        final @Nullable TracedObject dying;
        final @Nullable TracedObject initializing;
        final int depth;

        /** References to {@link #dying} that its dealloc took itself. */
        long selfRetains;

        Context(
                @Nullable AsyncBlock block,
                @Nullable TracedObject dying,
                @Nullable TracedObject initializing,
                int depth) {
            this.block = block;
            this.dying = dying;
            this.initializing = initializing;
            this.depth = depth;
        }

        /** Whether it is a thread itself, and no callback. */
        boolean isThread() {
            return block != null && dying == null && initializing == null;
        }
    }

    private final Consumer<List<Step>> checker;
    private final Deque<AsyncBlock> finished = new ArrayDeque<>();
    private long topLevelSteps;

    final Set<AsyncBlock> openBlocks = new LinkedHashSet<>();

    /** The open blocks that may autorelease into a pool that is not their own. */
    final Set<AsyncBlock> needingPool = new HashSet<>();

    final Reliances reliances = new Reliances();
    Context context = new Context(null, null, null, 0);

    /** The line of the step being checked. */
    int line;

    Ownership(Consumer<List<Step>> checker) {
        this.checker = checker;
    }

    boolean isInOwnDealloc(TracedObject object) {
        return object.equals(context.dying);
    }

    /** Puts the current block, if there is one, in a set until it closes. */
    boolean join(Set<AsyncBlock> blocks) {
        return context.block != null && context.block.join(blocks);
    }

    /** The references of whatever is running now. A block's become the trace's when it closes. */
    References references(TracedObject object) {
        AsyncBlock block = context.block;
        return block == null
                ? object.certain
                : object.inBlocks.computeIfAbsent(block, unused -> {
                    block.onClose.add(
                            () -> object.certain.owned += requireNonNull(object.inBlocks.remove(block)).owned);
                    return new References();
                });
    }

    /** Requires the object to be there whenever the current step runs. */
    void use(TracedObject object) {
        object.life = object.life == Life.UNUSED ? Life.ALIVE : object.life;
        if (!object.mortal
                || isInOwnDealloc(object)
                || object.equals(context.initializing)
                || references(object).any()) {
            return;
        }
        Refusal.DEAD.unless(
                object.isCertain(),
                () -> object.name
                        + (object.life == Life.DEAD
                                ? " is dead here"
                                : " may be dead here: no reference to it is certain"));
        join(object.borrowers);
    }

    void gain(TracedObject object, long times) {
        if (isInOwnDealloc(object)) {
            context.selfRetains += times;
            reliances.ruleOut(Deviation.NO_DYING_RETAINS);
        } else {
            references(object).owned += times;
            reliances.own(object.certain.owned);
            noteCount(object, references(object).owned + references(object).stored);
        }
    }

    /** Blocks runtimes count in 15 bits or more, and a count that has reached its most may stay there. */
    void noteCount(TracedObject object, long references) {
        if (object.literal != null && references > Limits.BLOCK_REFERENCES) {
            escape(object);
        }
    }

    /** Takes references from the trace. The caller says where they go, and then calls {@link #review}. */
    void giveUp(TracedObject object, long times) {
        if (isInOwnDealloc(object)) {
            Refusal.DYING.unless(
                    context.selfRetains >= times,
                    () -> object.name
                            + " is deallocating, so this is an overrelease; write 'misuse' before it if that is meant");
            context.selfRetains -= times;
            return;
        }
        long own = context.block == null ? 0 : Math.min(times, references(object).owned);
        Refusal.NOT_OWNED.unless(
                object.certain.owned >= times - own,
                () -> "this gives up " + times + " of the references to " + object.name + ", but only "
                        + (object.certain.owned + own) + " are certainly the trace's here");
        references(object).owned -= own;
        object.certain.owned -= times - own;
        if (own < times) {
            // A reference that a block takes from the trace was its own all along, and covers its earlier uses.
            object.borrowers.remove(context.block);
        }
    }

    /** The object may be referred to from now to the end of the trace. */
    void escape(TracedObject object) {
        if (!isInOwnDealloc(object) && object.life != Life.DEAD) {
            object.possible++;
        }
    }

    /** Pops a pool, and returns its references, which are all merely possible now. */
    List<TracedObject> empty(OpenPools<TracedObject> pools, String pool) {
        for (OpenPools.Entry<TracedObject> entry : pools.drain(pool)) {
            references(entry.object()).stored -= entry.times();
            entry.object().possible++;
        }
        return pools.removeDrained().stream().map(OpenPools.Entry::object).toList();
    }

    /** A reference has just been released, with no other release that could come before or after it. */
    void released(TracedObject object) {
        if (context.depth == 0 && hasLostLastCertain(object) && object.possible == 0 && !object.mayInitialize()) {
            dealloc(object, null);
            object.life = Life.DEAD;
        } else {
            object.possible++;
            releaseInAnyOrder(List.of(object));
        }
    }

    /** Releases possible references. None counts as certain while the deallocs of the others are checked. */
    void releaseInAnyOrder(List<TracedObject> objects) {
        objects.forEach(this::review);
        if (context.block == null) {
            objects.forEach(this::dropPossible);
        } else {
            context.block.onClose.add(() -> objects.forEach(this::dropPossible));
        }
    }

    void dropPossible(TracedObject object) {
        if (--object.possible == 0 && object.dealloc != null) {
            finished.add(object.dealloc);
        }
    }

    /** If no certain reference is left, the object may die at any moment from now on. */
    void review(TracedObject object) {
        if (hasLostLastCertain(object)) {
            object.dealloc = open(object.onDealloc != null ? object.onDealloc.line() : line, object);
            dealloc(object, object.dealloc);
        }
    }

    private boolean hasLostLastCertain(TracedObject object) {
        if (object.isCertain() || object.mayBeDead()) {
            return false;
        }
        Refusal.UNKNOWN_TIME.unless(
                object.borrowers.isEmpty(),
                () -> "this gives up the last certain reference to " + object.name + ", which "
                        + object.borrowers.iterator().next() + " may still need");
        return !object.isHeldByBlock();
    }

    private void dealloc(TracedObject object, @Nullable AsyncBlock block) {
        Refusal.LIMIT.unless(
                context.depth < Limits.CASCADE, () -> "deallocs nest deeper than the limit of " + Limits.CASCADE);
        object.life = Life.MAY_BE_DEAD;
        within(new Context(block, object, null, context.depth + 1), () -> {
            if (object.onDealloc != null) {
                checker.accept(object.onDealloc.body());
            }
            if (context.selfRetains > 0) {
                reliances.needObjc4();
            }
            List<TracedObject> owned = object.associations.empty();
            owned.addAll(object.ivars.empty());
            object.isTornDown = true;
            if (object.onDestruct != null) {
                destruct(object, object.onDestruct);
            }
            releaseInAnyOrder(owned);
        });
    }

    /** A runtime may release the object's associations before its destructor or after, so the steps are a block of their own. */
    private void destruct(TracedObject object, Step.Hook hook) {
        AsyncBlock block = open(hook.line(), null);
        within(new Context(block, object, null, context.depth), () -> {
            checker.accept(hook.body());
            if (context.selfRetains > 0) {
                reliances.needObjc4();
            }
        });
        if (context.block == null) {
            finish(block);
        } else {
            context.block.onClose.add(() -> finish(block));
        }
    }

    AsyncBlock open(int firstLine, @Nullable TracedObject dying) {
        AsyncBlock block = new AsyncBlock(firstLine, dying, topLevelSteps);
        block.join(openBlocks);
        return block;
    }

    void within(Context inner, Runnable steps) {
        Context outer = context;
        int outerLine = line;
        context = inner;
        steps.run();
        AsyncBlock block = inner.block;
        if (block != null) {
            if (block.pools.hasPool()) {
                block.join(needingPool);
            }
            block.leftInPool.addAll(empty(block.pools, OpenPools.BASE));
            block.leftInPool.forEach(this::review);
        }
        context = outer;
        line = outerLine;
    }

    /** The block will have run by the end of the current top-level step. */
    void finish(AsyncBlock block) {
        finished.add(block);
    }

    /**
     * Ends a top-level step, closing each block that has certainly run.
     *
     * @param pooled takes what the blocks that ran within this step autoreleased
     */
    void endStep(Consumer<TracedObject> pooled) {
        for (AsyncBlock block = finished.poll(); block != null; block = finished.poll()) {
            TracedObject dying = block.dying;
            if (!block.open || (dying != null && dying.possible > 0)) {
                continue;
            }
            if (dying != null) {
                dying.life = Life.DEAD;
            }
            block.open = false;
            block.onClose.forEach(Runnable::run);
            if (block.openedAt == topLevelSteps) {
                block.leftInPool.forEach(pooled);
            }
        }
        topLevelSteps++;
    }
}
