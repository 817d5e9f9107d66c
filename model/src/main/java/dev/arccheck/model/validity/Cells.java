package dev.arccheck.model.validity;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Strong references that are written together: one variable, one object's ivars, or one object's associations. */
final class Cells {
    /** One variable, ivar or key. */
    static final class Cell {
        @Nullable
        Subject certain;

        boolean atomic;
        final List<Subject> possible = new ArrayList<>(0);

        /** The open tasks that load or store this variable or ivar. */
        final Set<Task> users = new LinkedHashSet<>();

        /** The open tasks that store in it an object whose onInitialize block may run during the store. */
        final Set<Task> initializingStores = new LinkedHashSet<>();
    }

    final Map<String, Cell> byKey = new LinkedHashMap<>();
    final Set<Task> readers = new HashSet<>();
    final Set<Task> writers = new HashSet<>();

    /** The writers that remove every association at once. */
    final Set<Task> clearers = new HashSet<>();

    /** Whether the runtime locks these cells. Even then a nonatomic getter must not race with a setter. */
    final boolean locked;

    boolean everNonatomic;
    boolean everAssigned;

    /** Whether one has held a value that is not followed here, such as an immortal, which a getter may autorelease. */
    boolean everUntracked;

    /** False once every cell is known to have no certain value, which spares a walk over them. */
    boolean mayHoldCertain;

    /** Whether a task has read one, at a time that is not known. */
    boolean watched;

    Cells(boolean locked) {
        this.locked = locked;
    }

    Cell cell(String key) {
        return byKey.computeIfAbsent(key, unused -> new Cell());
    }

    /** Whether the open tasks would race here if they ran on different threads. */
    boolean isRacy() {
        return locked ? meet(readers, writers) && everNonatomic : meet(readers, writers) || meet(writers, writers);
    }

    /** Whether they would race in a way that objc4's lock makes safe, but that Apple's documents do not promise to be. */
    boolean needsObjc4Lock() {
        return (meet(readers, writers) && everAssigned) || meet(clearers, readers) || meet(clearers, writers);
    }

    private static boolean meet(Set<Task> some, Set<Task> others) {
        return some.stream().anyMatch(one -> others.stream().anyMatch(other -> !other.equals(one)));
    }
}
