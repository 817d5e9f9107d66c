package dev.arccheck.model.validity;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who holds each reference, and what follows when the last certain one goes. */
final class Custody {
    /** Where steps run: in a task or in plain sequence, and inside whose callback. */
    static final class Context {
        final @Nullable Task task;
        final @Nullable Subject dying;
        final @Nullable Subject initializing;
        final int depth;

        /** References to {@link #dying} that the block took itself. */
        long selfRetains;

        Context(@Nullable Task task, @Nullable Subject dying, @Nullable Subject initializing, int depth) {
            this.task = task;
            this.dying = dying;
            this.initializing = initializing;
            this.depth = depth;
        }
    }

    private final Consumer<List<Step>> checker;
    private final Set<Task> open = new LinkedHashSet<>();
    private final Deque<Task> finished = new ArrayDeque<>();
    private int openTasksNeedingPool;
    private long topLevelSteps;

    final Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
    Level level = Level.ARC;
    Context context = new Context(null, null, null, 0);

    /** Whether a step was refused after it had already moved references. */
    boolean disturbed;

    /** The line of the step being checked. */
    int line;

    Custody(Consumer<List<Step>> checker) {
        this.checker = checker;
    }

    Set<Task> openTasks() {
        return open;
    }

    boolean isSelf(Subject object) {
        return object.equals(context.dying);
    }

    /** Whether a message that the current step sends to the object could be what runs its onInitialize block. */
    boolean mayRunInitializer(Subject object) {
        return object.initializer != null && open.contains(object.initializer) && !object.equals(context.initializing);
    }

    /** Puts the current task, if there is one, in a set until it closes. */
    void join(Set<Task> tasks) {
        Task task = context.task;
        if (task != null && tasks.add(task)) {
            task.onClose.add(() -> tasks.remove(task));
        }
    }

    /** Requires the object to be there whenever the current step runs. */
    void use(Subject object) {
        object.untouched = false;
        Task task = context.task;
        if (!object.mortal
                || isSelf(object)
                || object.equals(context.initializing)
                || (task != null && (task.taken.containsKey(object) || task.kept.containsKey(object)))) {
            return;
        }
        if (!object.isCertain()) {
            throw new Refusal(object.name
                    + (object.certainlyDead ? " is dead here" : " may be dead here: no reference to it is certain"));
        }
        if (task != null && task.borrowed.add(object)) {
            object.borrowers++;
        }
    }

    void gain(Subject object, long times) {
        if (isSelf(object)) {
            context.selfRetains += times;
        } else if (context.task == null) {
            object.owned += times;
        } else {
            context.task.taken.merge(object, times, Long::sum);
            object.taken += times;
        }
    }

    /** Takes references from the trace. The caller says where they go, and then calls {@link #review}. */
    void spend(Subject object, long times) {
        if (isSelf(object)) {
            if (context.selfRetains < times) {
                throw new Refusal(object.name
                        + " is deallocating, so this is an overrelease; write 'misuse' before it if that is meant");
            }
            context.selfRetains -= times;
            return;
        }
        Task task = context.task;
        long own = task == null ? 0 : Math.min(times, task.taken.getOrDefault(object, 0L));
        if (object.owned < times - own) {
            throw new Refusal("this gives up " + times + " of the references to " + object.name + ", but only "
                    + (object.owned + own) + " are certainly the trace's here");
        }
        object.owned -= times - own;
        object.taken -= own;
        if (task != null) {
            task.taken.computeIfPresent(object, (unused, had) -> had == own ? null : had - own);
            // A reference dealt to the task was its own all along, and covers its earlier uses.
            if (own < times && task.borrowed.remove(object)) {
                object.borrowers--;
            }
        }
    }

    /** A pool of the current block takes references. */
    void keep(Subject object, long times) {
        if (context.task == null) {
            object.kept += times;
        } else {
            context.task.kept.merge(object, times, Long::sum);
            context.task.kept.remove(object, 0L);
            object.taken += times;
        }
    }

    /** Makes a pool's references merely possible, and returns them all. */
    List<Subject> empty(Pool pool) {
        List<Subject> objects = new ArrayList<>();
        for (Pool.Entry entry : pool.certain()) {
            keep(entry.object(), -entry.times());
            entry.object().possible++;
            objects.add(entry.object());
        }
        objects.addAll(pool.possible());
        return objects;
    }

    /** The object may be referred to from now to the end of the trace. */
    void escape(Subject object) {
        if (!isSelf(object) && !object.certainlyDead) {
            object.possible++;
        }
    }

    /** A possible reference is gone, or will be when the current task closes. */
    void settle(Subject object) {
        if (context.task != null) {
            context.task.released.add(object);
        } else if (--object.possible == 0 && object.doomed && object.pending != null) {
            finished.add(object.pending);
        }
    }

    /** A reference has just been released, with no other release that could come before or after it. */
    void released(Subject object) {
        if (context.depth == 0 && isUnheld(object) && object.possible == 0 && object.pending == null) {
            object.doomed = true;
            dealloc(object, null);
            object.certainlyDead = true;
        } else {
            object.possible++;
            review(object);
            settle(object);
        }
    }

    /** If no certain reference is left, the object may die at any moment from now on. */
    void review(Subject object) {
        if (isUnheld(object)) {
            object.doomed = true;
            Task task = openTask(object);
            object.pending = task;
            dealloc(object, task);
        }
    }

    private boolean isUnheld(Subject object) {
        if (object.isCertain() || object.doomed) {
            return false;
        }
        if (object.borrowers > 0) {
            disturbed = true;
            Task borrower = open.stream()
                    .filter(task -> task.borrowed.contains(object))
                    .findFirst()
                    .orElseThrow();
            throw new Refusal("this gives up the last certain reference to " + object.name
                    + ", which the block that starts at line " + borrower.line + " may still need");
        }
        return object.taken == 0;
    }

    private void dealloc(Subject object, @Nullable Task task) {
        if (context.depth >= Limits.CASCADE) {
            throw new Refusal("deallocs nest deeper than the limit of " + Limits.CASCADE);
        }
        within(new Context(task, object, null, context.depth + 1), () -> {
            if (object.onDealloc != null) {
                checker.accept(object.onDealloc.body());
            }
            if (context.selfRetains > 0) {
                level = Level.OBJC4;
            }
            List<Subject> owned = new ArrayList<>();
            for (Cells cells : List.of(object.associations, object.ivars)) {
                cells.byKey.values().forEach(cell -> owned.addAll(empty(cell)));
            }
            dropInAnyOrder(owned);
        });
    }

    /** Empties a cell, and returns its references, which are all merely possible now. */
    List<Subject> empty(Cells.Cell cell) {
        loosen(cell);
        List<Subject> values = List.copyOf(cell.possible);
        cell.possible.clear();
        return values;
    }

    void loosen(Cells.Cell cell) {
        if (cell.certain != null) {
            cell.certain.kept--;
            cell.certain.possible++;
            cell.possible.add(cell.certain);
            cell.certain = null;
        }
    }

    /** Lets go of possible references. None counts as certain while the deallocs of the others are checked. */
    void dropInAnyOrder(List<Subject> objects) {
        objects.forEach(this::review);
        objects.forEach(this::settle);
    }

    Task openTask(@Nullable Subject subject) {
        Task task = new Task(
                subject != null && subject.onDealloc != null ? subject.onDealloc.line() : line, subject, topLevelSteps);
        open.add(task);
        return task;
    }

    void within(Context inner, Runnable steps) {
        Context outer = context;
        int outerLine = line;
        context = inner;
        steps.run();
        Task task = inner.task;
        if (task != null) {
            task.pools.forEach(pool -> task.pooled.addAll(empty(pool)));
            task.pooled.forEach(this::review);
            if (task.pools.size() > 1) {
                needPool(task);
            }
        }
        context = outer;
        line = outerLine;
    }

    void needPool(Task task) {
        openTasksNeedingPool += task.needsPool ? 0 : 1;
        task.needsPool = true;
    }

    boolean isPoolNeeded() {
        return openTasksNeedingPool > 0;
    }

    /** The task will have run by the end of the current top-level step. */
    void finish(Task task) {
        finished.add(task);
    }

    /**
     * Ends a top-level step, closing each task that has certainly run.
     *
     * @param pooled takes what the tasks that ran within this step autoreleased
     */
    void quiesce(Consumer<Subject> pooled) {
        for (Task task = finished.poll(); task != null; task = finished.poll()) {
            Subject subject = task.subject;
            boolean isDealloc = subject != null && subject.doomed && task.equals(subject.pending);
            if ((subject != null && isDealloc && subject.possible > 0) || !open.remove(task)) {
                continue;
            }
            if (subject != null && task.equals(subject.pending)) {
                subject.pending = null;
                subject.certainlyDead = isDealloc;
            }
            close(task);
            if (task.openedAt == topLevelSteps) {
                task.pooled.forEach(pooled);
            }
        }
        topLevelSteps++;
    }

    private void close(Task task) {
        openTasksNeedingPool -= task.needsPool ? 1 : 0;
        task.borrowed.forEach(object -> object.borrowers--);
        task.taken.forEach((object, times) -> {
            object.taken -= times;
            object.owned += times;
        });
        task.released.forEach(this::settle);
        task.onClose.forEach(Runnable::run);
    }
}
