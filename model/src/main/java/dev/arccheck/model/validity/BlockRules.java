package dev.arccheck.model.validity;

import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Primitives;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When the use of a block or a {@code __block} variable is defined. A block leaves the stack at top level, or in the one thread that uses it there, so its place is always known. */
final class BlockRules {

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
        Refusal.ON_STACK.unless(
                !object.isCapturedOnStack,
                () -> object.name + " is captured by a block on the stack; copy that one first");
        Refusal.DYING.unless(
                object.literal == null || !ownership.isInOwnDealloc(object),
                () -> object.name + " is being disposed of");
        Refusal.DEAD.unless(
                object.literal != Primitives.Literal.BYREF || object.certain.owned > 0,
                () -> "the scope of " + object.name + " has ended");
        if (object.isOnStack()) {
            ownership.join(object.usersOnStack);
        }
        ownership.use(object);
    }

    /** Moves a block that is on the stack. The caller gives it its first reference. */
    void moveToHeap(TracedObject block) {
        if (!block.isOnStack()) {
            return;
        }
        if (ownership.context.depth > 0) {
            requireOwnThread(block);
        }
        block.mortal = true;
        TracedObject captured = block.captured;
        if (captured != null) {
            captured.isCapturedOnStack = false;
            use(captured);
            moveToHeap(captured);
            Refusal.MAY_INITIALIZE.unless(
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

    private void requireOwnThread(TracedObject block) {
        Refusal.TOP_LEVEL_ONLY.unless(
                ownership.context.isThread(), () -> block.name + " cannot leave the stack inside a callback");
        Refusal.ON_STACK.unless(
                block.usersOnStack.stream().allMatch(user -> user.equals(ownership.context.block)),
                () -> block.name + " cannot leave the stack in one thread while another uses it");
        ownership.reliances.needLongThreads();
    }

    void requireTopLevel(TracedObject object, String action) {
        Refusal.TOP_LEVEL_ONLY.unless(
                ownership.context.depth == 0,
                () -> object.name + " cannot " + action + " inside a callback or a thread");
    }
}
