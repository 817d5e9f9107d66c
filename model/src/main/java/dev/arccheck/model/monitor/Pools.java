package dev.arccheck.model.monitor;

import dev.arccheck.model.monitor.Counts.Ref;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.List;

/** One thread's pools, outermost first. The first has no name and takes what is autoreleased with no pool in place. */
record Pools(List<Pool> stack, List<String> draining) {
    static final String BASE = "";

    /**
     * Successive autoreleases of one object.
     *
     * @param returned how many of them a returning call made, which are all that an accepting call may take
     */
    record Entry(String object, long times, long returned) {}

    record Pool(String name, List<Entry> certain, List<Ref> possible) {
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
    void add(String object, long times, boolean returned) {
        Entry top = removeTop(object);
        current().certain().add(new Entry(object, top.times() + times, top.returned() + (returned ? times : 0)));
    }

    /** The runtime may or may not have retained and autoreleased the object. */
    void mayAdd(Counts counts, String object) {
        Ref ref = new Ref(object, 1, Rule.POOL_DRAINS);
        current().possible().add(ref);
        counts.mayGain(ref);
    }

    /** An accepting call may take a reference from the top entry, if a returning call left one there for this object. */
    void offer(Counts counts, String object) {
        Entry top = removeTop(object);
        if (top.returned() > 0) {
            top = new Entry(object, top.times() - 1, top.returned() - 1);
            Ref taken = new Ref(object, 1, Rule.POOL_DRAINS);
            current().possible().add(taken);
            counts.loosen(taken);
        }
        if (top.times() > 0) {
            current().certain().add(top);
        }
    }

    /** Removes the top entry if it is for this object, and otherwise gives an empty one. */
    private Entry removeTop(String object) {
        List<Entry> certain = current().certain();
        return !certain.isEmpty() && certain.get(certain.size() - 1).object().equals(object)
                ? certain.remove(certain.size() - 1)
                : new Entry(object, 0, 0);
    }

    void beginPop(Counts counts, String name) {
        draining.add(name);
        resumePop(counts);
    }

    /**
     * The innermost pop has control, so all that it covers can go at any moment, a callback's additions too. The pools
     * become one, which keeps the next turn short.
     */
    void resumePop(Counts counts) {
        List<Pool> covered = from(draining.get(draining.size() - 1));
        List<Ref> going = covered.get(0).possible();
        for (Pool pool : covered) {
            for (Entry entry : pool.certain()) {
                Ref ref = new Ref(entry.object(), entry.times(), Rule.POOL_DRAINS);
                counts.loosen(ref);
                going.add(ref);
            }
            pool.certain().clear();
        }
        List<Pool> inner = covered.subList(1, covered.size());
        inner.forEach(pool -> going.addAll(pool.possible()));
        inner.clear();
    }

    /** Returns whether the pop had anything to release. */
    boolean endPop(Counts counts) {
        resumePop(counts);
        draining.remove(draining.size() - 1);
        List<Ref> gone = stack.remove(stack.size() - 1).possible();
        gone.forEach(counts::settle);
        if (stack.isEmpty()) {
            push(BASE);
        }
        return !gone.isEmpty();
    }

    long held(String object) {
        return stack.stream()
                .flatMap(pool -> pool.certain().stream())
                .filter(entry -> entry.object().equals(object))
                .mapToLong(Entry::times)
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
