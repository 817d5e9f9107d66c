package dev.arccheck.model.monitor;

import static dev.arccheck.spec.trace.Words.NIL;
import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Breach;
import dev.arccheck.model.monitor.Counts.Ref;
import dev.arccheck.model.pool.OpenPools;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Who refers to whom at one instant of a run. Each method is one atomic step, and throws {@link RuleBroken} if the result
 * that it is told is one that the contract forbids. It is a record so that a search can compare states.
 *
 * @param strong the variables, ivars and associations, by their owner
 * @param releasing the references that each call in progress will have released when it returns
 * @param tested is told each time that a rule could have been broken
 */
record ReferenceState(
        Counts counts,
        Map<Integer, OpenPools<String>> threads,
        Map<Cell, Weak> weak,
        Map<String, Map<Cell, Held>> strong,
        Map<Integer, List<Ref>> releasing,
        Consumer<Rule> tested) {

    /** What a weak cell holds. The source of a move may be either unchanged or nil. */
    record Weak(String value, boolean orNil) {
        static final Weak EMPTY = new Weak(NIL, false);
    }

    record Held(String value, Policy policy) {
        static final Held EMPTY = new Held(NIL, Policy.ASSIGN);
    }

    ReferenceState(boolean defersDeallocs, Consumer<Rule> tested) {
        this(new Counts(defersDeallocs), new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>(), tested);
    }

    /** A copy to search with. */
    ReferenceState copy(Consumer<Rule> newTested) {
        return new ReferenceState(
                counts.copy(),
                SharedMap.copyOf(threads),
                SharedMap.copyOf(weak),
                SharedMap.copyOf(strong),
                SharedMap.copyOf(releasing),
                newTested);
    }

    /** The key's value, which the caller may change. A copy of a state shares its values, so there each is copied first. */
    private static <K, V> V toChange(Map<K, V> map, K key, Supplier<V> empty, UnaryOperator<V> copier) {
        V old = map.get(key);
        V value = old == null ? empty.get() : map instanceof SharedMap ? copier.apply(old) : old;
        map.put(key, value);
        return value;
    }

    private Map<Cell, Held> cellsToChange(String owner) {
        return toChange(strong, owner, HashMap::new, HashMap::new);
    }

    // Dealloc

    void deallocBegan(String object) {
        tested.accept(Rule.LIFE_NOT_EARLY);
        long certain = counts.certain(object);
        if (certain > 0) {
            long pooled = threads.values().stream()
                    .mapToLong(pools -> pools.held(object))
                    .sum();
            long associated = strong.values().stream()
                    .flatMap(cells -> cells.entrySet().stream())
                    .filter(cell -> cell.getKey().kind() == Cell.Kind.ASSOCIATION)
                    .map(Map.Entry::getValue)
                    .filter(held -> held.policy().owns() && held.value().equals(object))
                    .count();
            Rule rule = pooled + associated < certain
                    ? Rule.LIFE_NOT_EARLY
                    : pooled > 0 ? Rule.POOL_HOLDS : Rule.ASSOC_HOLDS;
            throw new RuleBroken(rule, new Breach.EarlyDealloc(object, certain));
        }
        tested.accept(Rule.LIFE_NOT_LATE);
        counts.deallocBegan(object);
    }

    /** The call will have released this reference when it returns, and may do so at any moment until then. */
    private void releaseDuring(int call, String object, Rule releasedBy) {
        Ref ref = new Ref(object, 1, releasedBy);
        counts.makePossible(ref);
        toChange(releasing, call, ArrayList::new, ArrayList::new).add(ref);
    }

    void returned(int call) {
        List<Ref> refs = releasing.remove(call);
        if (refs != null) {
            refs.forEach(this::gone);
        }
    }

    /** A lost release breaks the holder's own rule only if the reference was the last. Otherwise it shows later, as another. */
    private void gone(Ref ref) {
        counts.dropPossible(ref);
        if (ref.releasedBy() != Rule.LIFE_NOT_LATE && counts.isDead(ref.object())) {
            tested.accept(ref.releasedBy());
        }
    }

    /** The holder has let go. Its rule was put to the test if nothing else had certainly kept the object alive. */
    private void heldUntilNow(String object, Rule holds) {
        if (counts.mayBeDead(object)) {
            tested.accept(holds);
        }
    }

    /** Inside its own dealloc an object's count is the runtime's affair. With no other call in progress, a dead one's is zero. */
    void counted(String object, String result, boolean isExact, boolean isOnlyCall) {
        if (isOnlyCall && counts.isDead(object)) {
            expect(Rule.DEAD_RETAIN, "0", result);
        }
        tested.accept(Rule.COUNT_EXACT);
        counts.counted(object, result, isExact);
    }

    void acquireIfLive(String object, String result) {
        if (result.equals(NIL) && counts.mayBeDead(object)) {
            tested.accept(Rule.DEAD_RETAIN);
            counts.markDead(object, Rule.DEAD_RETAIN);
        } else {
            expect(Rule.DEAD_RETAIN, counts.isDead(object) ? NIL : object, result);
            counts.gain(object, 1);
        }
    }

    // Pools

    OpenPools<String> pools(int thread) {
        return toChange(threads, thread, OpenPools::new, OpenPools::copy);
    }

    void autorelease(int thread, String value, long times, boolean handedOff) {
        if (counts.objects().containsKey(value)) {

            pools(thread).add(value, times, handedOff);
        }
    }

    /** The runtime may or may not have retained and autoreleased the value. */
    void mayAutorelease(int thread, String value) {
        pools(thread).mayAdd(value);
        counts.mayGain(new Ref(value, 1, Rule.POOL_DRAINS));
    }

    void mayHandOff(int thread, String value) {
        pools(thread).mayHandOff(value);
        counts.mayGain(new Ref(value, 1, Rule.POOL_DRAINS));
    }

    void accept(int thread, String value) {
        if (pools(thread).accept(value)) {
            counts.makePossible(new Ref(value, 1, Rule.POOL_DRAINS));
        }
    }

    /** The pop has control: at its start, and again after each dealloc, which may have added to the pool. */
    void drain(int thread, String pool) {
        for (OpenPools.Entry<String> entry : pools(thread).drain(pool)) {
            counts.makePossible(new Ref(entry.object(), entry.times(), Rule.POOL_DRAINS));
            heldUntilNow(entry.object(), Rule.POOL_HOLDS);
        }
    }

    void popped(int thread, String pool) {
        drain(thread, pool);
        pools(thread).removeDrained().forEach(entry -> gone(new Ref(entry.object(), entry.times(), Rule.POOL_DRAINS)));
    }

    // Weak cells

    /** The value last stored, dead or alive. */
    String referent(Cell cell) {
        return weak.getOrDefault(cell, Weak.EMPTY).value();
    }

    void storeWeak(Cell cell, String value, boolean refused, @Nullable String result) {
        boolean dying = counts.isDead(value);
        String stored = dying || refused ? NIL : value;
        if (result != null) {
            expect(dying ? Rule.WEAK_STORE_DYING : refused ? Rule.WEAK_REFUSAL : Rule.WEAK_STORE, stored, result);
        }
        weak.put(cell, new Weak(stored, false));
    }

    void loadWeak(Cell cell, long times, Predicate<String> refusesLoad, String result) {
        Weak content = weak.getOrDefault(cell, Weak.EMPTY);
        String value = content.value();
        if (counts.isDead(value)) {
            expect(Rule.WEAK_NIL_AFTER_DEALLOC, NIL, result);
        } else if (refusesLoad.test(value)) {
            expect(Rule.CLASS_CUSTOM_RR, NIL, result);
        } else if (result.equals(NIL) && content.orNil()) {
            weak.put(cell, Weak.EMPTY);
        } else if (result.equals(NIL) && counts.mayBeDead(value)) {
            counts.markDead(value, Rule.WEAK_LOAD);
        } else {
            expect(Rule.WEAK_LOAD, value, result);
            weak.put(cell, new Weak(value, false));
        }
        counts.gain(result, times);
    }

    /** A copy may hold a reference of its own until it returns, and so may a move, which can be built on one. */
    void copyWeak(int call, Cell destination, Cell source) {
        Weak content = weak.getOrDefault(source, Weak.EMPTY);
        weak.put(destination, content);
        counts.gain(content.value(), 1);
        releaseDuring(call, content.value(), Rule.LIFE_NOT_LATE);
    }

    void movedFrom(Cell source, boolean mustClear) {
        weak.computeIfPresent(source, (cell, content) -> mustClear ? Weak.EMPTY : new Weak(content.value(), true));
    }

    // Variables, ivars and associations

    Held held(Cell cell) {
        return strong.getOrDefault(cell.owner(), Map.of()).getOrDefault(cell, Held.EMPTY);
    }

    /** The call has already acquired the new value, in a step of its own. */
    void swap(int call, Cell cell, Held held) {

        Held old = cellsToChange(cell.owner()).put(cell, held);
        if (old != null) {
            release(call, cell, old);
        }
    }

    /** An unretained reference outlives its object, and the address may then be another's, so it is not judged. */
    void read(Cell cell, Rule rule, String result) {
        String value = held(cell).value();
        if (!counts.isDead(value)) {
            expect(rule, value, result);
        }
    }

    void get(int thread, Cell cell, String result) {
        read(cell, Rule.ASSOC_VALUE, result);
        Held held = held(cell);
        if (held.policy().atomic()) {
            counts.gain(held.value(), 1);
            autorelease(thread, held.value(), 1, false);
        } else if (held.policy().owns()) {
            mayAutorelease(thread, held.value());
        }
    }

    void getProperty(int thread, Cell cell, boolean atomic, String result) {
        read(cell, Rule.PROPERTY_VALUE, result);
        if (atomic) {
            counts.gain(result, 1);
            autorelease(thread, result, 1, true);
        } else {
            mayAutorelease(thread, result);
        }
    }

    /** Empties the owner's cells of one kind. Their values are released in any order before the call returns. */
    void clear(int call, String owner, Cell.Kind kind) {
        if (strong.containsKey(owner)) {
            Map<Cell, Held> cells = cellsToChange(owner);
            cells.keySet().stream()
                    .filter(cell -> cell.kind() == kind)
                    .toList()
                    .forEach(cell -> release(call, cell, requireNonNull(cells.remove(cell))));
        }
    }

    private void release(int call, Cell cell, Held held) {
        if (held.policy().owns() && !held.value().equals(NIL)) {
            boolean associated = cell.kind() == Cell.Kind.ASSOCIATION;

            releaseDuring(call, held.value(), associated ? Rule.ASSOC_RELEASES : Rule.LIFE_NOT_LATE);
            if (associated) {
                heldUntilNow(held.value(), Rule.ASSOC_HOLDS);
            }
        }
    }

    void expect(Rule rule, String expected, String result) {
        tested.accept(rule);
        if (!expected.equals(result)) {
            throw new RuleBroken(rule, new Breach.WrongResult(expected, result));
        }
    }
}
