package dev.arccheck.model.validity;

import dev.arccheck.model.pool.OpenPools;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** When pushing, popping and autoreleasing are defined. */
final class Pools {
    private final Ownership ownership;
    private final OpenPools<TracedObject> inSequence = new OpenPools<>();

    /** Who pushed each pool whose name is in use. Only the same callback or thread may pop it. */
    private final Map<String, Ownership.Context> pushedBy = new HashMap<>();

    private final Set<String> everPushed = new HashSet<>();

    Pools(Ownership ownership) {
        this.ownership = ownership;
    }

    private OpenPools<TracedObject> current() {
        return ownership.context.block == null ? inSequence : ownership.context.block.pools;
    }

    boolean hasPool() {
        return inSequence.hasPool();
    }

    /** The pools that a top-level step may pop, outermost first. */
    List<String> poppable() {
        return inSequence.stack().stream()
                .map(OpenPools.Pool::name)
                .filter(name -> ownership.context.equals(pushedBy.get(name)))
                .toList();
    }

    boolean wasPopped(String name) {
        return everPushed.contains(name) && !pushedBy.containsKey(name);
    }

    void push(String name) {
        Refusal.POOL.unless(
                pushedBy.putIfAbsent(name, ownership.context) == null,
                () -> "pool " + name + " may still be open here, or is another block's; choose a new name");
        everPushed.add(name);
        current().push(name);
    }

    void pop(String name) {
        Refusal.POOL.unless(
                ownership.context.equals(pushedBy.get(name))
                        && !current().from(name).isEmpty(),
                () -> "pool " + name
                        + (pushedBy.containsKey(name)
                                ? " was pushed by another block"
                                : " is not open here; write 'misuse' before a bad pop that is meant"));
        drain(name);
    }

    void popAll() {
        drain(OpenPools.BASE);
        everPushed.clear();
    }

    private void drain(String name) {
        List<String> names =
                current().from(name).stream().map(OpenPools.Pool::name).toList();
        ownership.releaseInAnyOrder(ownership.empty(current(), name));
        // The names are in use until the drain is over. A block keeps its own, since it may run at any time.
        if (ownership.context.block == null) {
            names.forEach(pushedBy::remove);
        }
    }

    /** Notes that a step may autorelease something. */
    void need() {
        if (!current().hasPool() && ownership.context.block != null) {
            ownership.join(ownership.needingPool);
        } else if (!current().hasPool()) {
            ownership.reliances.needThreadExit();
        }
    }

    void add(TracedObject object, long times, boolean handedOff) {
        need();
        ownership.references(object).stored += times;
        current().add(object, times, handedOff);
        // What a block's pool holds is certain for that block alone.
        ownership.review(object);
    }

    void mayAdd(TracedObject object) {
        need();
        object.possible++;
        current().mayAdd(object);
    }

    /** Takes a possible reference that a block left in the current pool. */
    void inherit(TracedObject object) {
        current().mayAdd(object);
    }

    void accept(TracedObject object, boolean paired) {
        Refusal.POOL.unless(
                ownership.context.block == null || paired || current().hasPool(),
                () -> "an accepting call with no partner could take an entry from a pool that is not this block's");
        if (current().accept(object)) {
            ownership.references(object).stored--;
            object.possible++;
            ownership.review(object);
        }
    }
}
