package dev.arccheck.model.monitor;

import static dev.arccheck.spec.trace.Words.NIL;

import dev.arccheck.model.monitor.Counts.Ref;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The abstract state of a run: who refers to whom. Each method is one atomic step, and throws {@link RuleBroken} if the
 * result that it is told is one that the contract forbids. It is a record so that a search can compare states.
 *
 * @param loose the references that each call in progress will have released when it returns
 * @param tested is told each time that a rule could have been broken
 */
record ReferenceState(
        Counts counts,
        Map<Integer, Pools> threads,
        Map<String, Slot> slots,
        Map<String, String> variables,
        Map<String, Map<String, Association>> associations,
        Map<Integer, List<Ref>> loose,
        Consumer<Rule> tested) {

    /** What a weak slot holds. The source of a move may be either unchanged or nil. */
    record Slot(String value, boolean orNil) {
        static final Slot EMPTY = new Slot(NIL, false);
    }

    record Association(String value, Policy policy) {}

    ReferenceState(Consumer<Rule> tested) {
        this(new Counts(), new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>(), tested);
    }

    /** A copy to search with. It counts no tests, since a search goes over the same events many times. */
    ReferenceState copy() {
        return new ReferenceState(
                counts.copy(),
                deepCopy(threads, Pools::copy),
                new HashMap<>(slots),
                new HashMap<>(variables),
                deepCopy(associations, HashMap::new),
                deepCopy(loose, ArrayList::new),
                ReferenceState::uncounted);
    }

    private static void uncounted(Rule rule) {}

    private static <K, V> Map<K, V> deepCopy(Map<K, V> map, UnaryOperator<V> copier) {
        Map<K, V> copy = new HashMap<>(map);
        copy.replaceAll((key, value) -> copier.apply(value));
        return copy;
    }

    static String ivar(String object, Ivars.Kind kind) {
        return object + "." + kind;
    }

    Pools pools(int thread) {
        return threads.computeIfAbsent(thread, unused -> new Pools());
    }

    // Dealloc

    void deallocBegan(String object) {
        tested.accept(Rule.LIFE_NOT_EARLY);
        long certain = counts.certain(object);
        if (certain > 0) {
            long pooled = threads.values().stream()
                    .mapToLong(pools -> pools.held(object))
                    .sum();
            long associated = associations.values().stream()
                    .flatMap(pairs -> pairs.values().stream())
                    .filter(pair -> pair.policy().owns() && pair.value().equals(object))
                    .count();
            Rule rule = pooled + associated < certain
                    ? Rule.LIFE_NOT_EARLY
                    : pooled > 0 ? Rule.POOL_HOLDS : Rule.ASSOC_HOLDS;
            throw new RuleBroken(
                    rule,
                    object + " stays alive, with " + certain + (certain == 1 ? " reference" : " references"),
                    "dealloc of " + object);
        }
        tested.accept(Rule.LIFE_NOT_LATE);
        counts.deallocBegan(object);
    }

    /** The dealloc method is over. What the object owns goes, in any order, before {@code call} returns. */
    void tearDown(int call, String object) {
        removeAssociations(call, object);
        storeStrong(call, ivar(object, Ivars.Kind.STRONG), NIL);
    }

    void returned(int call) {
        List<Ref> refs = loose.remove(call);
        if (refs != null) {
            refs.forEach(counts::settle);
        }
    }

    private void loosen(int call, String object, Rule releasedBy) {
        Ref ref = new Ref(object, 1, releasedBy);
        counts.loosen(ref);
        loose.computeIfAbsent(call, unused -> new ArrayList<>()).add(ref);
    }

    // Weak references

    /** The value last stored in a slot, dead or alive. */
    String referent(String slot) {
        return slots.getOrDefault(slot, Slot.EMPTY).value();
    }

    void storeWeak(String slot, String value, boolean refused, @Nullable String result) {
        boolean dying = counts.isDead(value);
        String stored = dying || refused ? NIL : value;
        if (result != null) {
            expect(dying ? Rule.WEAK_STORE_DYING : refused ? Rule.WEAK_REFUSAL : Rule.WEAK_STORE, stored, result);
        }
        slots.put(slot, new Slot(stored, false));
    }

    void loadWeak(String name, Predicate<String> refusesLoad, String result) {
        Slot slot = slots.getOrDefault(name, Slot.EMPTY);
        String value = slot.value();
        if (counts.isDead(value)) {
            expect(Rule.WEAK_NIL_AFTER_DEALLOC, NIL, result);
        } else if (refusesLoad.test(value)) {
            expect(Rule.CLASS_CUSTOM_RR, NIL, result);
        } else if (result.equals(NIL) && slot.orNil()) {
            slots.put(name, Slot.EMPTY);
        } else if (result.equals(NIL) && counts.mayBeDead(value)) {
            counts.markDead(value, Rule.WEAK_LOAD);
        } else {
            expect(Rule.WEAK_LOAD, value, result);
            slots.put(name, new Slot(value, false));
        }
    }

    /** A copy may hold a reference of its own until it returns, and so may a move, which can be built on one. */
    void copyWeak(int call, String destination, String source) {
        Slot slot = slots.getOrDefault(source, Slot.EMPTY);
        slots.put(destination, slot);
        counts.gain(slot.value(), 1);
        loosen(call, slot.value(), Rule.LIFE_NOT_LATE);
    }

    void moveWeak(int call, String destination, String source, boolean clearsSource) {
        copyWeak(call, destination, source);
        slots.computeIfPresent(source, (name, slot) -> clearsSource ? Slot.EMPTY : new Slot(slot.value(), true));
    }

    // Strong variables and associations

    void storeStrong(int call, String variable, String value) {
        counts.gain(value, 1);
        String old = value.equals(NIL) ? variables.remove(variable) : variables.put(variable, value);
        if (old != null) {
            loosen(call, old, Rule.LIFE_NOT_LATE);
        }
    }

    void load(String variable, String result) {
        expectUnlessDangling(Rule.STRONG_VALUE, variables.getOrDefault(variable, NIL), result);
    }

    /** The swap. The setter has acquired its reference in a step of its own. */
    void setAssociation(int call, String owner, String key, Association pair) {
        if (pair.policy().owns()) {
            tested.accept(Rule.ASSOC_HOLDS);
        }
        Association old =
                associations.computeIfAbsent(owner, unused -> new HashMap<>()).put(key, pair);
        if (old != null) {
            release(call, old);
        }
    }

    Association association(String owner, String key) {
        return associations.getOrDefault(owner, Map.of()).getOrDefault(key, new Association(NIL, Policy.ASSIGN));
    }

    void getAssociation(int thread, String owner, String key, String result) {
        Association pair = association(owner, key);
        expectUnlessDangling(Rule.ASSOC_VALUE, pair.value(), result);
        if (pair.policy().atomic()) {
            counts.gain(pair.value(), 1);
            autorelease(thread, pair.value(), 1, false);
        } else if (pair.policy().owns()) {
            pools(thread).mayAdd(counts, pair.value());
        }
    }

    void removeAssociations(int call, String owner) {
        Map<String, Association> pairs = associations.remove(owner);
        if (pairs != null) {
            pairs.values().forEach(pair -> release(call, pair));
        }
    }

    private void release(int call, Association pair) {
        if (pair.policy().owns() && !pair.value().equals(NIL)) {
            tested.accept(Rule.ASSOC_RELEASES);
            loosen(call, pair.value(), Rule.ASSOC_RELEASES);
        }
    }

    void autorelease(int thread, String object, long times, boolean returned) {
        if (counts.objects().containsKey(object)) {
            tested.accept(Rule.POOL_HOLDS);
            pools(thread).add(object, times, returned);
        }
    }

    /** An unretained reference outlives its object, and the address may then be another's. */
    private void expectUnlessDangling(Rule rule, String value, String result) {
        if (!counts.isDead(value)) {
            expect(rule, value, result);
        }
    }

    void expect(Rule rule, String expected, String result) {
        tested.accept(rule);
        if (!expected.equals(result)) {
            throw new RuleBroken(rule, expected, result);
        }
    }
}
