package dev.arccheck.model.monitor;

import dev.arccheck.model.Breach;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Trait;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The rules about callbacks that hold in any order of threads: one dealloc an object, each destructor once, and the messages that are due. */
final class Callbacks {
    private final Map<String, Set<Trait>> traits = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<String> classIsRacy = new HashSet<>();
    private final Set<String> changedByThreads = new HashSet<>();
    private final Set<String> literals = new HashSet<>();
    private final Set<String> variables = new HashSet<>();
    private final Map<String, String> onStack = new HashMap<>();
    private final Map<String, Set<Selector>> destructorsDue = new HashMap<>();
    private final Consumer<Rule> tested;

    Callbacks(Consumer<Rule> tested) {
        this.tested = tested;
    }

    Set<Trait> traits(String object) {
        return traits.getOrDefault(object, Set.of());
    }

    boolean isMortal(String object) {
        return traits.containsKey(object);
    }

    boolean hasBegunDealloc(String object) {
        return begun.contains(object);
    }

    boolean anyDealloc() {
        return !begun.isEmpty();
    }

    void classSet(String object, Set<Trait> now, boolean racing) {
        traits.put(object, now);
        if (racing) {
            classIsRacy.add(object);
        }
    }

    void deallocBegan(String object) {
        tested.accept(Rule.LIFE_ONCE);
        if (!isMortal(object)) {
            throw new RuleBroken(Rule.LIFE_NOT_EARLY, new Breach.EarlyDealloc(object, 0));
        }
        if (!begun.add(object)) {
            throw new RuleBroken(Rule.LIFE_ONCE, new Breach.SecondDealloc(object));
        }
    }

    void deallocEnded(String object) {
        Set<Trait> has = traits(object);
        Set<Selector> due = EnumSet.noneOf(Selector.class);
        if (has.contains(Trait.DESTRUCTOR) || has.contains(Trait.IVARS)) {
            due.add(Selector.DESTRUCT);
        }
        if (has.contains(Trait.SUBCLASS)) {
            due.add(Selector.DESTRUCT_SUBCLASS);
        }
        if (!due.isEmpty() && !classIsRacy.contains(object)) {
            tested.accept(Rule.CLASS_DESTRUCTORS);
            destructorsDue.put(object, due);
        }
    }

    void destructed(Event.Sent sent) {
        Set<Selector> due = destructorsDue.getOrDefault(sent.object(), EnumSet.noneOf(Selector.class));
        if (!(due.remove(sent.selector()) && sent.times() == 1) && !classIsRacy.contains(sent.object())) {
            throw new RuleBroken(
                    Rule.CLASS_DESTRUCTORS, new Breach.DestructorOutOfTurn(sent.object(), sent.selector()));
        }
        destructorsDue.remove(sent.object(), Set.of());
    }

    /** Whether the runtime has to send the object this message, because its class is certain and has a method of its own. */
    boolean awaits(Selector selector, String object) {
        return selector == Selector.COPY
                ? isMortal(object) && !literals.contains(object)
                : traits(object).stream().anyMatch(trait -> trait.overrides(selector))
                        && !changedByThreads.contains(object);
    }

    /** A thread changes the object's class at some moment of the race. */
    void classMayChange(String object) {
        changedByThreads.add(object);
    }

    void madeOnStack(String name, String captured, boolean isVariable) {
        if (isVariable) {
            variables.add(name);
        }
        literals.add(name);
        onStack.put(name, captured);
    }

    /** Whether it is a {@code __block} variable.  */
    boolean isVariable(String name) {
        return variables.contains(name);
    }

    /** What the block or variable has captured, if it was on the stack until now. */
    Optional<String> leaveStack(String name) {
        return Optional.ofNullable(onStack.remove(name));
    }

    void require(Rule rule, boolean holds, Breach otherwise) {
        tested.accept(rule);
        if (!holds) {
            throw new RuleBroken(rule, otherwise);
        }
    }

    void quiesce() {
        if (!destructorsDue.isEmpty()) {
            Map.Entry<String, Set<Selector>> first =
                    Collections.min(destructorsDue.entrySet(), Map.Entry.comparingByKey());
            throw new RuleBroken(
                    Rule.CLASS_DESTRUCTORS,
                    new Breach.MissingDestructor(first.getKey(), Collections.min(first.getValue())));
        }
    }

    void census(Event.Census census) {
        // A block whose count has saturated may stay, with what it has captured. Any other would have broken a rule by
        // now.
        if (literals.stream()
                .anyMatch(literal -> isMortal(literal) && !isVariable(literal) && !begun.contains(literal))) {
            return;
        }
        if (anyDealloc()) {
            tested.accept(Rule.MEMORY_NO_LEAK);
        }
        Event.Census expected = new Event.Census(traits.size() - begun.size(), 0);
        if (!census.equals(expected)) {
            throw new RuleBroken(Rule.MEMORY_NO_LEAK, new Breach.Leak(expected, census));
        }
    }
}
