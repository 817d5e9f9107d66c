package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Dice;

/**
 * Which things an action is on, as positions in the lists of them. Threads take up each other's aims with other
 * operations, and so read and undo what any of them wrote.
 *
 * @param length how many calls the action makes; more than one is a sweep
 * @param isOwn whether the lists are the thread's own
 * @param cell the slot, key or variable
 */
record Aim(int length, boolean isOwn, Walk object, Walk cell, Walk value) {
    /** Positions that start somewhere, and stay there or go on by one with each call. */
    record Walk(int start, int stride) {
        int at(int call) {
            return start + stride * call;
        }

        static Walk draw(Dice dice) {
            return new Walk(start(dice), dice.between(0, 1));
        }

        private static int start(Dice dice) {
            return dice.oneIn(3) ? 0 : dice.sizeUpTo(256) - 1;
        }
    }

    static final Aim FIRST = new Aim(1, false, new Walk(0, 0), new Walk(0, 0), new Walk(0, 0));

    /** Half of them start at the first object that is {@code untouched}. */
    static Aim draw(Shape shape, int untouched, Dice dice) {
        int most = shape.longestSweep();
        int length =
                !dice.oneIn(shape.rates().sweep()) ? 1 : dice.oneIn(2) ? dice.sizeUpTo(most) : dice.between(1, most);
        boolean isOwn = dice.oneIn(shape.rates().own());
        int object = dice.oneIn(2) ? untouched : Walk.start(dice);
        return switch (dice.between(0, 7)) {
            // On one thing, a sweep takes a count or a pool across its boundaries.
            case 0, 1 -> new Aim(length, isOwn, new Walk(object, 0), new Walk(object, 0), Walk.draw(dice));
            case 2, 3 -> new Aim(length, isOwn, new Walk(object, 0), new Walk(Walk.start(dice), 1), Walk.draw(dice));
            case 4 -> new Aim(length, isOwn, new Walk(object, 1), new Walk(Walk.start(dice), 0), Walk.draw(dice));
            // The set-up points each slot at the object in its own position.
            default -> new Aim(length, isOwn, new Walk(object, 1), new Walk(object, 1), Walk.draw(dice));
        };
    }

    /** The same aim, or one that differs in one thing. */
    Aim varied(Dice dice) {
        return switch (dice.between(0, 7)) {
            case 0 -> new Aim(length, isOwn, Walk.draw(dice), cell, value);
            case 1 -> new Aim(length, isOwn, object, Walk.draw(dice), value);
            case 2, 3 -> new Aim(length, isOwn, object, cell, Walk.draw(dice));
            case 4 -> new Aim(length, isOwn, value, cell, object);
            case 5 -> new Aim(length, !isOwn, object, cell, value);
            default -> this;
        };
    }

    Aim oneCall(int call) {
        return new Aim(1, isOwn, new Walk(object.at(call), 0), new Walk(cell.at(call), 0), new Walk(value.at(call), 0));
    }
}
