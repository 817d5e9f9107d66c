package dev.arccheck.model.validity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Steps that run at a time that is not known: a thread, or a callback whose moment the runtime chooses.
 *
 * <p>A task is checked once, as early as it could run, and stays open until it has certainly run. What it gives up is
 * gone at once, what it gains counts only when it closes, and what it borrows must last as long as it is open.
 */
final class Task {
    final int line;

    /** The object whose callback this is, if it is one. */
    final @Nullable Subject subject;

    /** The top-level step that opened it. */
    final long openedAt;

    final Map<Subject, Long> taken = new LinkedHashMap<>();
    /** References of its pools, which are certain for as long as it runs. */
    final Map<Subject, Long> kept = new HashMap<>();

    final Set<Subject> borrowed = new HashSet<>();

    /** References that are gone when it closes. */
    final List<Subject> released = new ArrayList<>();

    /** References that it leaves in a pool that it does not pop. */
    final List<Subject> pooled = new ArrayList<>();

    /** How it closes its hold on slots and cells. */
    final List<Runnable> onClose = new ArrayList<>();

    final List<Cells> cellsUsed = new ArrayList<>();
    /** The first stands for whichever pool is current when it runs. */
    final List<Pool> pools = new ArrayList<>(List.of(new Pool("", this)));

    /** Whether it relies on a pool that is not its own. */
    boolean needsPool;

    Task(int line, @Nullable Subject subject, long openedAt) {
        this.line = line;
        this.subject = subject;
        this.openedAt = openedAt;
    }
}
