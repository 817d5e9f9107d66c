package dev.arccheck.kit.internal.code;

import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A line that has code. It may have been compiled into several functions, and has run if it did in any.
 *
 * @param function the innermost that it is written in
 * @param isEntered whether it is part of a function that a run entered
 * @param wasPaused whether a thread was forced aside at it
 * @param conflicts whether threads were seen to conflict at it
 * @param branches whether each side of each of its branches was taken
 */
public record SourceLine(
        String function,
        boolean isEntered,
        boolean ran,
        boolean wasPaused,
        boolean conflicts,
        SortedMap<Side, Boolean> branches) {
    /** One side of a branch. Its numbers are the same in every run on one build, so that shards can be merged. */
    public record Side(long branch, int number) implements Comparable<Side> {
        @Override
        public int compareTo(Side other) {
            return Comparator.comparingLong(Side::branch)
                    .thenComparingInt(Side::number)
                    .compare(this, other);
        }
    }

    SourceLine plus(SourceLine other) {
        SortedMap<Side, Boolean> both = new TreeMap<>(branches);
        other.branches.forEach((side, taken) -> both.merge(side, taken, Boolean::logicalOr));
        return new SourceLine(
                function,
                isEntered || other.isEntered,
                ran || other.ran,
                wasPaused || other.wasPaused,
                conflicts || other.conflicts,
                both);
    }

    public Tally sides() {
        return Tally.of(branches.values().stream());
    }
}
