package dev.arccheck.model.validity;

import dev.arccheck.spec.runtime.Capability;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules for pushing, popping and autoreleasing. */
final class PoolUse {
    private final Custody custody;

    /** The pools of the steps in plain sequence. The first takes what is autoreleased with no pool in place. */
    private final List<Pool> main = new ArrayList<>();

    private final Set<String> open = new HashSet<>();

    PoolUse(Custody custody) {
        this.custody = custody;
        main.add(new Pool("", custody.context));
    }

    boolean hasPool() {
        return main.size() > 1;
    }

    /** The pools that a top-level step may pop, outermost first. */
    List<String> poppable() {
        return main.stream()
                .skip(1)
                .filter(pool -> pool.block().equals(custody.context))
                .map(Pool::name)
                .toList();
    }

    boolean isOpen(String name) {
        return open.contains(name);
    }

    void push(String name) {
        if (!open.add(name)) {
            throw new Refusal("pool " + name + " may still be open here, or is another block's; choose a new name");
        }
        stack().add(new Pool(name, custody.context));
    }

    void pop(String name) {
        List<Pool> stack = stack();
        int index = stack.size() - 1;
        while (index >= 0 && !stack.get(index).name().equals(name)) {
            index--;
        }
        if (index < 0 || !stack.get(index).block().equals(custody.context)) {
            throw new Refusal(
                    isOpen(name)
                            ? "pool " + name + " was pushed by another block"
                            : "pool " + name + " is not open here; write 'misuse' before a bad pop that is meant");
        }
        drain(stack.subList(index, stack.size()));
    }

    void exitThread() {
        drain(main);
        main.add(new Pool("", custody.context));
    }

    private void drain(List<Pool> pools) {
        List<Pool> popped = List.copyOf(pools);
        pools.clear();
        List<Subject> objects = new ArrayList<>();
        popped.forEach(pool -> objects.addAll(custody.empty(pool)));
        custody.dropInAnyOrder(objects);
        // The names are in use until the drain is over. A task keeps its own, since it may run at any time.
        if (custody.context.task == null) {
            popped.forEach(pool -> open.remove(pool.name()));
        }
    }

    /** Notes that a step may autorelease something. */
    void need() {
        Task task = custody.context.task;
        if (task != null && task.pools.size() == 1) {
            custody.needPool(task);
        } else if (task == null && !hasPool()) {
            custody.capabilities.add(Capability.THREAD_EXIT);
        }
    }

    void add(Subject object, long times, boolean returned) {
        need();
        custody.keep(object, times);
        current().add(object, times, returned);
        // What a task's pool holds is certain for that task alone.
        custody.review(object);
    }

    void mayAdd(Subject object) {
        need();
        object.possible++;
        current().possible().add(object);
    }

    /** Takes a possible reference that a task left in the current pool. */
    void inherit(Subject object) {
        current().possible().add(object);
    }

    /** An accepting call may take the reference that a returning call left on top of the current pool. */
    void offer(Subject object, boolean paired) {
        if (custody.context.task != null && !paired && stack().size() == 1) {
            throw new Refusal(
                    "an accepting call with no partner could take an entry from a pool that is not this block's");
        }
        if (current().removeReturned(object)) {
            custody.keep(object, -1);
            mayAdd(object);
            custody.review(object);
        }
    }

    private Pool current() {
        return stack().get(stack().size() - 1);
    }

    private List<Pool> stack() {
        return custody.context.task == null ? main : custody.context.task.pools;
    }
}
