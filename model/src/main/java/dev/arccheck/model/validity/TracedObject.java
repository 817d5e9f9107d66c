package dev.arccheck.model.validity;

import dev.arccheck.spec.trace.Primitives;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one object before the trace runs. */
final class TracedObject {
    enum Life {
        UNUSED,
        ALIVE,
        MAY_BE_DEAD,
        DEAD
    }

    /** References that certainly exist, as far as one holder can tell. */
    static final class References {
        /** Those that the holder may release. */
        long owned;

        /** Those of its pools, variables, ivars and associations. */
        long stored;

        boolean any() {
            return owned + stored > 0;
        }
    }

    final String name;
    final Set<Trait> traits;
    /** A block on the stack becomes mortal when it moves to the heap. */
    boolean mortal;

    /** What it was made as, if it belongs to the blocks runtime. */
    Primitives.@Nullable Literal literal;
    /** What it captures, while it is a block on the stack. */
    @Nullable
    TracedObject captured;
    /** Whether it is on the stack and captured by another block there, which alone may move it now. */
    boolean isCapturedOnStack;

    /** The open blocks that have used it while it was on the stack. */
    final Set<AsyncBlock> usersOnStack = new HashSet<>(0);

    boolean hasChangedClass;
    /** Whether its teardown has begun, so that its ivars and associations may be gone. */
    boolean isTornDown;

    Life life = Life.UNUSED;

    /** The references of the steps that run in sequence. */
    final References certain = new References();

    /** The references that open blocks took for themselves. */
    final Map<AsyncBlock, References> inBlocks = new HashMap<>();

    /** How many references may or may not exist. */
    long possible;

    /** The open blocks that rely on one of the {@link #certain} references. */
    final Set<AsyncBlock> borrowers = new LinkedHashSet<>();

    Step.@Nullable Hook onDealloc;
    Step.@Nullable Hook onDestruct;

    @Nullable
    AsyncBlock allocatedBy;

    @Nullable
    AsyncBlock initialize;

    @Nullable
    AsyncBlock dealloc;

    final StrongCells.Group associations = new StrongCells.Group(true);
    final StrongCells.Group ivars = new StrongCells.Group(false);
    final WeakCells.Slot weakIvar = new WeakCells.Slot();

    TracedObject(String name, Set<Trait> traits, boolean mortal) {
        this.name = name;
        this.traits = traits;
        this.mortal = mortal;
    }

    boolean isCertain() {
        return !mortal || certain.any();
    }

    boolean isOnStack() {
        return literal == Primitives.Literal.STACK_BLOCK && !mortal;
    }

    boolean mayBeDead() {
        return life == Life.MAY_BE_DEAD || life == Life.DEAD;
    }

    boolean isHeldByBlock() {
        return !inBlocks.isEmpty() && inBlocks.values().stream().anyMatch(References::any);
    }

    /** Whether it has an onInitialize block that may be still to run. */
    boolean mayInitialize() {
        return initialize != null && initialize.open;
    }
}
