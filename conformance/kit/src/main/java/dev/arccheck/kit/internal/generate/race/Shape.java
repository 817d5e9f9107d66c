package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Dice;
import java.util.List;

/**
 * The sizes and rates of one race. Each is drawn over a wide range, so that no boundary of a runtime has to be known. A
 * rate is "one in so many", and 0 is never.
 *
 * @param calls about how many each thread makes
 * @param actionsBefore how many actions each takes in the set-up, to fill the runtime's tables
 * @param objects how many the threads share; the same for {@code slots}, and for {@code names} of keys and variables
 * @param mortals how many of those objects only threads and cells keep alive
 * @param neighbours how many objects are placed where they share a lock with another
 * @param mostOwn how many objects, and how many slots, a thread keeps for itself before it lets one go
 */
record Shape(
        boolean isShort,
        int threads,
        int calls,
        int actionsBefore,
        int objects,
        int mortals,
        int slots,
        int names,
        int neighbours,
        int mostOwn,
        int longestSweep,
        Rates rates) {
    /**
     * How often a thread does each thing.
     *
     * @param sweep an action is a sweep
     * @param own it is on the thread's own cells, though it could be on shared ones
     * @param fresh the value that it stores is a new object; the same for {@code nil}
     * @param drain a pool is popped after it
     * @param hook an object has steps in its dealloc
     * @param stranger a thread has no reference to a shared object that does not last
     */
    record Rates(int sweep, int own, int fresh, int nil, int drain, int hook, int stranger) {}

    /** For trying out a swarm. */
    static final Shape PLAINEST = new Shape(true, 2, 0, 0, 1, 0, 1, 1, 0, 8, 1, new Rates(0, 0, 0, 0, 0, 0, 0));

    /** A call or two in each thread, so that every schedule can be tried. The set-up may still be crowded. */
    static Shape ofShort(Dice dice) {
        int threads = dice.oneIn(16) ? 3 : 2;
        int objects = dice.between(1, 3);
        return new Shape(
                true,
                threads,
                4,
                dice.between(0, 3),
                objects,
                dice.between(0, objects - 1),
                dice.between(1, 2),
                dice.between(1, 2),
                dice.between(0, 4),
                dice.oneIn(4) ? 16 : dice.between(0, 2),
                dice.oneIn(4) ? 16 : 1,
                rates(dice));
    }

    static Shape ofLong(Dice dice) {
        // Threads meet most often on a few things, and tables grow only with many.
        int width = dice.oneOf(List.of(2, 4, 4, 32, 32, 32, 128));
        int objects = 1 + dice.between(width / 4, width);
        int calls = Math.max(2 * objects, 8 * dice.sizeUpTo(64));
        return new Shape(
                false,
                dice.oneOf(List.of(2, 2, 2, 2, 3, 3, 4)),
                calls,
                dice.oneIn(2) ? 0 : dice.sizeUpTo(8),
                objects,
                dice.oneOf(List.of(0, objects / 2, objects - 1, objects - 1)),
                dice.oneIn(3) ? dice.sizeUpTo(width) : objects,
                dice.sizeUpTo(dice.oneIn(2) ? 2 : 32),
                dice.oneIn(2) ? 0 : dice.sizeUpTo(64),
                dice.sizeUpTo(dice.oneIn(2) ? 4 : 128) - 1,
                dice.oneIn(3) ? Integer.highestOneBit(calls) : Math.max(width, 8),
                rates(dice));
    }

    private static Rates rates(Dice dice) {
        return new Rates(
                dice.oneOf(List.of(1, 2, 4, 16)),
                dice.oneOf(List.of(0, 0, 0, 4, 2, 1)),
                dice.oneOf(List.of(0, 4, 2, 1)),
                dice.oneOf(List.of(0, 8, 3, 3)),
                dice.oneOf(List.of(1, 1, 4, 32, 0)),
                dice.oneOf(List.of(0, 0, 0, 4, 1)),
                dice.oneOf(List.of(0, 0, 2)));
    }
}
