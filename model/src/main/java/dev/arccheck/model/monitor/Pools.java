package dev.arccheck.model.monitor;

import dev.arccheck.model.monitor.Lives.Ref;
import dev.arccheck.spec.Rule;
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

    /** Takes over certain references. During a drain they can go at any moment. */
    void add(Lives lives, String object, long times) {
        Ref ref = new Ref(object, times, Rule.POOL_DRAINS);
        if (draining.isEmpty()) {
            current().certain().add(ref);
        } else {
            current().possible().add(ref);
            lives.loosen(ref);
        }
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
        for (Pool pool : from(name)) {
            pool.certain().forEach(lives::loosen);
            pool.possible().addAll(pool.certain());
            pool.certain().clear();
        }
    }

    /** Returns whether the pop had anything to release. */
    boolean endPop(Lives lives) {
        List<Pool> popped = from(draining.remove(draining.size() - 1));
        boolean any = false;
        for (Pool pool : popped) {
            pool.possible().forEach(lives::settle);
            any |= !pool.possible().isEmpty();
        }
        popped.clear();
        if (stack.isEmpty()) {
            push(BASE);
        }
        return any;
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
