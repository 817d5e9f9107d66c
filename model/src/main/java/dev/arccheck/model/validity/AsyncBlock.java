package dev.arccheck.model.validity;

import dev.arccheck.model.pool.OpenPools;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Steps that run at a time that is not known: a thread, or a callback whose moment the runtime chooses.
 *
 * <p>Such a block is checked once, as early as it could run, and stays open until it has certainly run. What it gives up is
 * gone at once, what it gains counts only when it closes, and what it borrows must last as long as it is open.
 */
final class AsyncBlock {
    final int line;

    /** The object whose dealloc this is, if it is one. */
    final @Nullable TracedObject dying;

    /** The number of the top-level step that opened it. */
    final long openedAt;

    boolean open = true;

    /** Its base pool stands for whichever is current when it runs. */
    final OpenPools<TracedObject> pools = new OpenPools<>();

    /** The possible references that it leaves in a pool that it does not pop. */
    final List<TracedObject> leftInPool = new ArrayList<>();

    final List<StrongCells.Group> cellsUsed = new ArrayList<>();
    final List<Runnable> onClose = new ArrayList<>();

    AsyncBlock(int line, @Nullable TracedObject dying, long openedAt) {
        this.line = line;
        this.dying = dying;
        this.openedAt = openedAt;
    }

    /** Is in the set until it closes. Returns whether it was not before. */
    boolean join(Set<AsyncBlock> blocks) {
        return blocks.add(this) && onClose.add(() -> blocks.remove(this));
    }

    @Override
    public String toString() {
        return "the block that starts at line " + line;
    }
}
