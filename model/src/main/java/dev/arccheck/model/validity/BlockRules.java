package dev.arccheck.model.validity;

import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Primitives;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When the use of a block or a {@code __block} variable is defined. They leave the stack only at top level, so each knows where it is. */
final class BlockRules {
    /** Blocks runtimes count in 15 bits or more, and no document says what happens past that. */
    private static final long MOST_REFERENCES = 1 << 14;

    private final Ownership ownership;
    private final StrongCells cells;

    BlockRules(Ownership ownership, StrongCells cells) {
        this.ownership = ownership;
        this.cells = cells;
    }

    void make(TracedObject made, Primitives.Literal kind, @Nullable TracedObject captured) {
        requireTopLevel(made, "be made");
        made.literal = kind;
        made.captured = captured;
        if (kind == Primitives.Literal.BYREF) {
            ownership.gain(made, 1);
        }
        if (captured != null) {
            use(captured);
            captured.isCapturedOnStack = captured.isOnStack();
        }
    }

    /** What any use of the name needs. */
    void use(TracedObject object) {
        Undefined.unless(
                !object.isCapturedOnStack,
                () -> object.name + " is captured by a block on the stack; copy that one first");
        Undefined.unless(
                object.literal == null || !ownership.isInOwnDealloc(object),
                () -> object.name + " is being disposed of");
        Undefined.unless(
                object.literal != Primitives.Literal.BYREF || object.certain.owned > 0,
                () -> "the scope of " + object.name + " has ended");
        ownership.use(object);
    }

    /** Moves a block that is on the stack. The caller gives it its first reference. */
    void moveToHeap(TracedObject block) {
        if (!block.isOnStack()) {
            return;
        }
        requireTopLevel(block, "leave the stack");
        block.mortal = true;
        TracedObject captured = block.captured;
        if (captured != null) {
            captured.isCapturedOnStack = false;
            use(captured);
            moveToHeap(captured);
            Undefined.unless(
                    !captured.mayInitialize(),
                    () -> "send " + captured.name + " a message before a block is copied with it");
            cells.swap(
                    block.ivars,
                    Cell.capture(block.name).name(),
                    Optional.of(captured).filter(object -> object.mortal),
                    Policy.RETAIN_NONATOMIC,
                    false);
        }
    }

    void requireTopLevel(TracedObject object, String action) {
        Undefined.unless(
                ownership.context.depth == 0,
                () -> object.name + " cannot " + action + " inside a callback or a thread");
    }

    static void requireFewReferences(TracedObject object, long references) {
        Undefined.unless(
                object.literal == null || references <= MOST_REFERENCES,
                () -> "a block has at most " + MOST_REFERENCES + " references");
    }
}
