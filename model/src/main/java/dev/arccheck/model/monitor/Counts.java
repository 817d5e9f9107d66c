package dev.arccheck.model.monitor;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Breach;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Limits;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * For each object, the references that certainly exist and those that may. It must not begin dealloc while a certain
 * one exists, and is dead as soon as none may. Nil and immortal values are not listed, so nothing affects them.
 *
 * @param overdue dead objects whose dealloc has yet to begin, each with the rule that requires it
 * @param defers whether an object with no reference left may stay alive until the next collect. It is overdue, and a weak load may still give it
 */
record Counts(Map<String, Life> objects, Map<String, Rule> overdue, boolean defers) {
    /** With {@code maySaturate} it is a block, whose count may stay where it is once it has been large. */
    record Life(long certain, long possible, boolean dead, boolean maySaturate) {
        Life(long certain, long possible, boolean dead) {
            this(certain, possible, dead, false);
        }
    }

    /** So many references to one object, and the rule that is broken if they outlast their holder. */
    record Ref(String object, long times, Rule releasedBy) {}

    Counts(boolean defers) {
        this(new HashMap<>(), new HashMap<>(), defers);
    }

    Counts copy() {
        return new Counts(SharedMap.copyOf(objects), SharedMap.copyOf(overdue), defers);
    }

    void allocate(String object) {
        objects.put(object, new Life(1, 0, false));
    }

    /** A block on the heap, whose first reference comes with the next step. */
    void place(String object) {
        objects.put(object, new Life(0, 0, false, true));
    }

    boolean isDead(String object) {
        Life life = objects.get(object);
        return life != null && life.dead();
    }

    /** Whether the object could be dead without breaking a rule. */
    boolean mayBeDead(String object) {
        Life life = objects.get(object);
        return life != null && life.certain() == 0;
    }

    long certain(String object) {
        Life life = objects.get(object);
        return life == null ? 0 : life.certain();
    }

    void gain(String object, long times) {
        change(object, times, 0, Rule.LIFE_NOT_LATE);
    }

    void drop(String object, long times) {
        change(object, -times, 0, Rule.LIFE_NOT_LATE);
    }

    /** References that the runtime may or may not have taken. */
    void mayGain(Ref ref) {
        change(ref.object(), 0, ref.times(), ref.releasedBy());
    }

    /** Certain references that the runtime may release at any moment from now on. */
    void makePossible(Ref ref) {
        change(ref.object(), -ref.times(), ref.times(), ref.releasedBy());
    }

    /** Possible references that are gone by now. */
    void dropPossible(Ref ref) {
        change(ref.object(), 0, -ref.times(), ref.releasedBy());
    }

    private void change(String object, long certain, long possible, Rule releasedBy) {
        Life life = objects.get(object);
        if (life == null || life.dead()) {
            return;
        }
        if (life.certain() + certain == 0 && life.possible() + possible == 0) {
            objects.put(object, new Life(0, 0, !defers));
            overdue.put(object, releasedBy);
        } else {
            if (defers) {
                overdue.remove(object);
            }
            boolean saturates = life.maySaturate()
                    && life.certain() + certain + life.possible() + possible > Limits.BLOCK_REFERENCES;
            objects.put(
                    object,
                    new Life(
                            life.certain() + certain,
                            life.possible() + possible + (saturates ? 1 : 0),
                            false,
                            life.maySaturate() && !saturates));
        }
    }

    void markDead(String object, Rule requiredBy) {
        if (!isDead(object)) {
            objects.put(object, new Life(0, 0, true));
            overdue.put(object, requiredBy);
        }
    }

    void deallocBegan(String object) {
        objects.put(object, new Life(0, 0, true));
        overdue.remove(object);
    }

    /** No call is in progress. */
    void quiesce() {
        if (!overdue.isEmpty()) {
            String object = Collections.min(overdue.keySet());
            Rule rule = requireNonNull(overdue.get(object));
            throw new RuleBroken(
                    rule,
                    rule == Rule.WEAK_LOAD ? new Breach.NilWhileAlive(object) : new Breach.MissingDealloc(object));
        }
    }

    void counted(String object, String result, boolean isExact) {
        Life life = objects.get(object);
        if (life == null || life.dead()) {
            return;
        }
        long count = result.matches("[0-9]{1,18}") ? Long.parseLong(result) : Long.MAX_VALUE;
        long most = life.certain() + life.possible();
        if (most < Limits.COUNT / 4 && (count < life.certain() || (isExact && count > most))) {
            throw new RuleBroken(Rule.COUNT_EXACT, new Breach.WrongCount(life.certain(), most, result));
        }
    }
}
