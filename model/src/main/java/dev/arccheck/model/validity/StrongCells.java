package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.runtime.Policy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When the use of a variable, a strong or unretained ivar, or an association is defined, and what each keeps alive. */
final class StrongCells {
    /** What one cell owns. */
    private static final class Content {
        @Nullable
        TracedObject certain;

        boolean atomic;
        final List<TracedObject> possible = new ArrayList<>(0);

        /** The open blocks that load or store this variable or ivar. */
        final Set<AsyncBlock> users = new LinkedHashSet<>();

        /** The open blocks that store in it an object whose onInitialize block may run during the store. */
        final Set<AsyncBlock> initializingStores = new LinkedHashSet<>();

        /** Makes its certain value a possible one, and returns it. */
        Optional<TracedObject> loseCertainty() {
            Optional<TracedObject> old = Optional.ofNullable(certain);
            certain = null;
            old.ifPresent(value -> {
                value.certain.stored--;
                value.possible++;
                possible.add(value);
            });
            return old;
        }
    }

    /** Cells that threads can race on together: one variable or struct, one object's ivars, or one object's associations. */
    static final class Group {
        private final Map<String, Content> cells = new LinkedHashMap<>();
        private final Set<AsyncBlock> readers = new HashSet<>();
        private final Set<AsyncBlock> writers = new HashSet<>();

        /** The writers whose policy is not atomic. */
        private final Set<AsyncBlock> nonatomicWriters = new HashSet<>();

        /** The writers that remove every association at once. */
        private final Set<AsyncBlock> clearers = new HashSet<>();

        /** Whether the runtime locks these cells. Even then a nonatomic getter must not race with a setter. */
        private final boolean locked;

        private boolean everNonatomic;
        private boolean everAssigned;

        /** Whether one has held a value that is not followed here, such as an immortal, which a getter may autorelease. */
        private boolean everUntracked;

        /** False once no cell can have a certain value, which spares a walk over them. */
        private boolean mayHoldCertain;

        private boolean readByBlock;
        /** Whether a block has used one of them other than through an atomic accessor. */
        private boolean usedPlainlyByBlock;

        Group(boolean locked) {
            this.locked = locked;
        }

        private Content cell(String name) {
            return cells.computeIfAbsent(name, unused -> new Content());
        }

        /** Empties every cell, and returns their references, which are all merely possible now. */
        List<TracedObject> empty() {
            List<TracedObject> values = new ArrayList<>();
            for (Content cell : cells.values()) {
                cell.loseCertainty();
                values.addAll(cell.possible);
                cell.possible.clear();
            }
            return values;
        }

        /** Whether the open blocks would race here if they ran on different threads. */
        boolean isRacy() {
            return locked
                    ? meet(readers, writers) && everNonatomic
                    : usedPlainlyByBlock && (meet(readers, writers) || meet(writers, writers));
        }

        /** Whether they would race in a way that objc4's lock makes safe, but that Apple's documents do not promise to be. */
        boolean needsObjc4Lock() {
            return (meet(readers, writers) && everAssigned)
                    || Stream.of(clearers, nonatomicWriters)
                            .anyMatch(unsafe -> meet(unsafe, readers) || meet(unsafe, writers));
        }

        private static boolean meet(Set<AsyncBlock> some, Set<AsyncBlock> others) {
            return some.stream().anyMatch(one -> others.stream().anyMatch(other -> !other.equals(one)));
        }
    }

    private final Ownership ownership;
    private final Pools pools;

    StrongCells(Ownership ownership, Pools pools) {
        this.ownership = ownership;
        this.pools = pools;
    }

    /**
     * Stores a value.
     *
     * @param owned the value, if it is mortal and the policy owns it
     */
    void swap(Group group, String name, Optional<TracedObject> owned, Policy policy, boolean nil) {
        Content cell = group.cell(name);
        group.everUntracked |= policy.owns() && !nil && owned.isEmpty();
        if (group.locked) {
            group.everAssigned |= !policy.owns() && !nil;
            if (!policy.atomic()) {
                join(group, group.nonatomicWriters);
            }
        } else {
            useUnlocked(
                    cell,
                    owned.filter(value -> value.mayInitialize() && !value.equals(ownership.context.initializing))
                            .isPresent());
        }
        join(group, group.writers);
        owned.ifPresent(value -> {
            Refusal.DYING.unless(
                    !ownership.isInOwnDealloc(value),
                    () -> value.name + " is deallocating, so a strong reference to it would dangle");
            ownership.noteCount(value, value.certain.owned + value.certain.stored + value.possible + 1);
            group.everNonatomic |= !policy.atomic();
            if (group.readByBlock) {
                ownership.escape(value);
            }
        });
        if (!group.writers.isEmpty()) {
            // Which write comes last is not known, so the cell may hold any value that it was ever given.
            owned.ifPresent(value -> {
                value.possible++;
                cell.possible.add(value);
            });
            cell.loseCertainty().ifPresent(ownership::review);
            return;
        }
        TracedObject old = cell.certain;
        cell.certain = owned.orElse(null);
        cell.atomic = policy.atomic();
        group.mayHoldCertain = true;
        owned.ifPresent(value -> value.certain.stored++);
        if (old != null) {
            old.certain.stored--;
            ownership.released(old);
        } else {
            List<TracedObject> candidates = List.copyOf(cell.possible);
            cell.possible.clear();
            ownership.releaseInAnyOrder(candidates);
        }
    }

    /**
     * A store into a variable or ivar reads the old value, retains the new one and only then writes. If that retain runs
     * +initialize, the cell has no defined value meanwhile, so no block that could run then may use it.
     */
    private void useUnlocked(Content cell, boolean initializes) {
        refuseOthers(
                initializes ? cell.users : Set.of(), "may use this variable or ivar while the store runs +initialize");
        refuseOthers(cell.initializingStores, "may be running +initialize in a store to this variable or ivar");
        ownership.join(cell.users);
        if (initializes) {
            ownership.join(cell.initializingStores);
        }
    }

    private void refuseOthers(Set<AsyncBlock> blocks, String reason) {
        blocks.forEach(other ->
                Refusal.MAY_INITIALIZE.unless(other.equals(ownership.context.block), () -> other + " " + reason));
    }

    void clear(Group group) {
        join(group, group.writers);
        join(group, group.clearers);
        if (group.writers.isEmpty()) {
            List<TracedObject> values = group.empty();
            group.cells.clear();
            ownership.releaseInAnyOrder(values);
        } else if (group.mayHoldCertain) {
            group.mayHoldCertain = false;
            group.cells.values().stream()
                    .flatMap(cell -> cell.loseCertainty().stream())
                    .toList()
                    .forEach(ownership::review);
        }
    }

    void read(Group group, String name) {
        useUnlocked(group.cell(name), false);
        join(group, group.readers);
    }

    void noteAccess(Group group, boolean atomic) {
        group.usedPlainlyByBlock |= !atomic && ownership.context.block != null;
    }

    void get(Group group, String name) {
        get(group, group.cell(name), group.cell(name).atomic, false);
    }

    void getProperty(Group group, String name, boolean atomic) {
        useUnlocked(group.cell(name), false);
        get(group, group.cell(name), atomic, true);
    }

    private void get(Group group, Content cell, boolean atomic, boolean handsOff) {
        join(group, group.readers);
        boolean inBlock = ownership.context.block != null;
        group.readByBlock |= inBlock;
        if (cell.certain != null && atomic && !inBlock) {
            pools.add(cell.certain, 1, handsOff);
        } else if (cell.certain != null) {
            pools.mayAdd(cell.certain);
        }
        // Any of these may now be in a pool. Their possible references are never dropped, so they last until the end.
        group.everUntracked |= !cell.possible.isEmpty();
        cell.possible.clear();
        if (inBlock || group.everUntracked) {
            pools.need();
        }
    }

    private void join(Group group, Set<AsyncBlock> blocks) {
        if (ownership.join(blocks)) {
            requireNonNull(ownership.context.block).cellsUsed.add(group);
        }
    }
}
