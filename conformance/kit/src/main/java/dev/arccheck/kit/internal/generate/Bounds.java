package dev.arccheck.kit.internal.generate;

import java.io.Serializable;

/**
 * The states that a search expands.
 *
 * @param centre a count near which one object may also be, or 0
 */
record Bounds(int objects, int slots, int count, long centre) implements Serializable {
    private static final int REACH = 2;

    boolean admits(long candidate) {
        return candidate <= count || (centre > 0 && Math.abs(candidate - centre) <= REACH);
    }

    @Override
    public String toString() {
        return objects + " objects, " + slots + " slots, counts to " + count
                + (centre == 0 ? "" : " and " + (centre - REACH) + " to " + (centre + REACH));
    }
}
