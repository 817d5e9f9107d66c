package dev.arccheck.model.monitor;

import dev.arccheck.model.monitor.Lives.Ref;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.List;

/** One thread's pools, outermost first. The first has no name and takes what is autoreleased with no pool in place. */
record Pools(List<Pool> stack, List<String> draining) {
    static final String BASE = "";

    record Pool(String name, List<Ref> certain, List<Ref> possible) {
        Pool(String name) {
            this(name, new ArrayList<>(), new ArrayList<>());
        }
    }

    Pools() {
        this(new ArrayList<>(List.of(new Pool(BASE))), new ArrayList<>());
    }

    Pools copy() {
        List<Pool> pools = new ArrayList<>();
        stack.forEach(pool ->
                pools.add(new Pool(pool.name(), new ArrayList<>(pool.certain()), new ArrayList<>(pool.possible()))));
        return new Pools(pools, new ArrayList<>(draining));
    }

    void push(String name) {
        stack.add(new Pool(name));
    }

    /** Takes over certain references. */
    void add(String object, long times) {
        current().certain().add(new Ref(object, times, Rule.POOL_DRAINS));
    }

    /** The runtime may or may not have retained and autoreleased the object. */
    void mayAdd(Lives lives, String object) {
        Ref ref = new Ref(object, 1, Rule.POOL_DRAINS);
        current().possible().add(ref);
        lives.mayGain(ref);
    }

    /** An accepting call may take the top entry, if it is for the same object. */
    void offer(Lives lives, String object) {
        List<Ref> certain = current().certain();
        if (!certain.isEmpty() && certain.get(certain.size() - 1).object().equals(object)) {
            long rest = certain.remove(certain.size() - 1).times() - 1;
            if (rest > 0) {
                certain.add(new Ref(object, rest, Rule.POOL_DRAINS));
            }
            Ref taken = new Ref(object, 1, Rule.POOL_DRAINS);
            current().possible().add(taken);
            lives.loosen(taken);
        }
    }

    void beginPop(Lives lives, String name) {
        draining.add(name);
        resumePop(lives);
    }

    /**
     * The innermost pop has control, so all that it covers can go at any moment, a callback's additions too. The pools
     * become one, which keeps the next turn short.
     */
    void resumePop(Lives lives) {
        List<Pool> covered = from(draining.get(draining.size() - 1));
        List<Ref> going = covered.get(0).possible();
        for (Pool pool : covered) {
            pool.certain().forEach(lives::loosen);
            going.addAll(pool.certain());
            pool.certain().clear();
        }
        List<Pool> inner = covered.subList(1, covered.size());
        inner.forEach(pool -> going.addAll(pool.possible()));
        inner.clear();
    }

    /** Returns whether the pop had anything to release. */
    boolean endPop(Lives lives) {
        resumePop(lives);
        draining.remove(draining.size() - 1);
        List<Ref> gone = stack.remove(stack.size() - 1).possible();
        gone.forEach(lives::settle);
        if (stack.isEmpty()) {
            push(BASE);
        }
        return !gone.isEmpty();
    }

    long held(String object) {
        return stack.stream()
                .flatMap(pool -> pool.certain().stream())
                .filter(ref -> ref.object().equals(object))
                .mapToLong(Ref::times)
                .sum();
    }

    private Pool current() {
        return stack.get(stack.size() - 1);
    }

    private List<Pool> from(String name) {
        int index = stack.size() - 1;
        while (!stack.get(index).name().equals(name)) {
            index--;
        }
        return stack.subList(index, stack.size());
    }
}
