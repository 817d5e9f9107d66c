package dev.arccheck.model.exact;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;
import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.runtime.Policy;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Each owner's associations. An owner with none has no map. */
final class AssociationMaps {
    record Association(long value, Policy policy) {}

    private final Map<Long, Map<Long, Association>> byOwner = new HashMap<>();
    private final Heap heap;
    private final Environment environment;
    private final LongConsumer release;

    AssociationMaps(Heap heap, Environment environment, LongConsumer release) {
        this.heap = heap;
        this.environment = environment;
        this.release = release;
    }

    /** Stores a value that has been retained or copied as its policy asks, and then releases the old one. */
    void set(long owner, long key, long held, Policy policy) {
        if (held != NIL && heap.isObject(owner) && !has(owner)) {
            heap.at(owner).hasAssoc = true;
        }
        Map<Long, Association> pairs = byOwner.computeIfAbsent(owner, unused -> new HashMap<>());
        Association old = held == NIL ? pairs.remove(key) : pairs.put(key, new Association(held, policy));
        if (pairs.isEmpty()) {
            byOwner.remove(owner);
        }
        if (old != null && old.policy().owns()) {
            release.accept(old.value());
        }
    }

    boolean has(long owner) {
        return byOwner.containsKey(owner);
    }

    @Nullable
    Association get(long owner, long key) {
        return byOwner.getOrDefault(owner, Map.of()).get(key);
    }

    /** objc4 releases in hash order. The values that die go first, as the environment orders them. */
    void removeAll(long owner) {
        Map<Long, Association> pairs = byOwner.remove(owner);
        if (pairs == null) {
            return;
        }
        Map<Long, Integer> due = new LinkedHashMap<>();
        pairs.values().stream()
                .filter(pair -> pair.policy().owns() && heap.isObject(pair.value()))
                .forEach(pair -> due.merge(pair.value(), 1, Integer::sum));
        for (long value : due.size() > 1 ? due.keySet() : Set.<Long>of()) {
            if (heap.at(value).cls.overrides != null && !(heap.at(value).cls.overrides instanceof BlockModel)) {
                throw new Undecided("associated values are sent release in an unspecified order");
            }
            heap.at(value).releaseIsUnordered = true;
        }
        while (!due.isEmpty()) {
            long dying = environment.nextToDie();
            long value =
                    due.containsKey(dying) ? dying : due.keySet().iterator().next();
            heap.order(value);
            for (int left = requireNonNull(due.remove(value)); left > 0; left--) {
                release.accept(value);
            }
        }
    }

    /** The maps whose owners have been freed. */
    long stale() {
        return byOwner.keySet().stream().filter(heap::isFreed).count();
    }
}
