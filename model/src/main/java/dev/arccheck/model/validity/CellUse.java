package dev.arccheck.model.validity;

import dev.arccheck.model.validity.Cells.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for strong variables, ivars and associations. */
final class CellUse {
    private final Custody custody;
    private final PoolUse pools;

    CellUse(Custody custody, PoolUse pools) {
        this.custody = custody;
        this.pools = pools;
    }

    /**
     * A store into a variable or ivar. It reads the old value, retains the new one and only then writes. If that retain
     * runs +initialize, the cell has no defined value meanwhile, so no block that could run then may use it.
     */
    void store(Cells cells, String key, @Nullable Subject value) {
        Cell cell = cells.cell(key);
        boolean initializes = value != null && custody.mayRunInitializer(value);
        if (initializes) {
            refuseOthers(cell.users, "may use this variable or ivar while the store runs +initialize");
        }
        use(cell);
        if (initializes) {
            custody.join(cell.initializingStores);
        }
        write(cells, key, value, false);
    }

    /** A load of a variable or ivar. */
    void load(Cells cells, String key) {
        use(cells.cell(key));
        read(cells);
    }

    private void use(Cell cell) {
        refuseOthers(cell.initializingStores, "may be running +initialize in a store to this variable or ivar");
        custody.join(cell.users);
    }

    private void refuseOthers(Set<Task> tasks, String reason) {
        for (Task other : tasks) {
            if (!other.equals(custody.context.task)) {
                throw new Refusal("the block that starts at line " + other.line + " " + reason);
            }
        }
    }

    /** Stores an owned object, or with {@code null} something that the cell does not keep alive. */
    void write(Cells cells, String key, @Nullable Subject value, boolean atomic) {
        if (value != null && custody.isSelf(value)) {
            throw new Refusal(value.name + " is deallocating, so a strong reference to it would dangle");
        }
        join(cells, cells.writers);
        cells.everNonatomic |= value != null && !atomic;
        if (value != null && cells.watched) {
            custody.escape(value);
        }
        Cell cell = cells.cell(key);
        if (!cells.writers.isEmpty()) {
            // Which write comes last is not known, so the cell may hold any value that it was ever given.
            if (value != null) {
                value.possible++;
                cell.possible.add(value);
            }
            loosen(cell);
            return;
        }
        Subject old = cell.certain;
        cell.certain = value;
        cells.mayHoldCertain = true;
        cell.atomic = atomic;
        if (value != null) {
            value.kept++;
        }
        if (old != null) {
            old.kept--;
            custody.released(old);
        } else if (!cell.possible.isEmpty()) {
            List<Subject> candidates = List.copyOf(cell.possible);
            cell.possible.clear();
            custody.dropInAnyOrder(candidates);
        }
    }

    void clear(Cells cells) {
        join(cells, cells.writers);
        join(cells, cells.clearers);
        if (cells.writers.isEmpty()) {
            List<Subject> values = new ArrayList<>();
            cells.byKey.values().forEach(cell -> values.addAll(custody.empty(cell)));
            cells.byKey.clear();
            custody.dropInAnyOrder(values);
        } else if (cells.mayHoldCertain) {
            cells.mayHoldCertain = false;
            List<Subject> values = cells.byKey.values().stream()
                    .map(cell -> cell.certain)
                    .filter(Objects::nonNull)
                    .toList();
            cells.byKey.values().forEach(custody::loosen);
            values.forEach(custody::review);
        }
    }

    private void loosen(Cell cell) {
        Subject old = cell.certain;
        custody.loosen(cell);
        if (old != null) {
            custody.review(old);
        }
    }

    /** A read that retains nothing. */
    private void read(Cells cells) {
        join(cells, cells.readers);
    }

    /** Getting an association, which may retain and autorelease its value, and does if the policy is atomic. */
    void get(Cells cells, String key) {
        read(cells);
        Cell cell = cells.cell(key);
        if (custody.context.task != null) {
            cells.watched = true;
            pools.need();
        }
        if (cell.certain != null && cell.atomic && custody.context.task == null) {
            pools.add(cell.certain, 1, false);
        } else if (cell.certain != null) {
            pools.mayAdd(cell.certain);
        }
        // Any of these may now be in a pool. Their possible references are never settled, so they last until the end.
        cells.everUntracked |= !cell.possible.isEmpty();
        cell.possible.clear();
        if (cells.everUntracked) {
            pools.need();
        }
    }

    private void join(Cells cells, Set<Task> tasks) {
        Task task = custody.context.task;
        if (task != null && !tasks.contains(task)) {
            task.cellsUsed.add(cells);
        }
        custody.join(tasks);
    }
}
