package dev.arccheck.model.validity;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
    }

    final Map<String, Cell> byKey = new LinkedHashMap<>();
    final Set<Task> readers = new HashSet<>();
    final Set<Task> writers = new HashSet<>();

    /** Whether the runtime locks these cells. Even then a nonatomic getter must not race with a setter. */
    final boolean locked;

    boolean everNonatomic;

    /** Whether one has held a tagged or immortal value, which a getter may autorelease like any other. */
    boolean everImmortal;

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
        boolean readMeetsWrite =
                readers.stream().anyMatch(reader -> writers.stream().anyMatch(writer -> !writer.equals(reader)));
        return locked ? readMeetsWrite && everNonatomic : readMeetsWrite || writers.size() > 1;
    }
}
