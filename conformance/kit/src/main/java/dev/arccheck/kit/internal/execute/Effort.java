package dev.arccheck.kit.internal.execute;

import java.io.Serializable;

/** Which schedules of a race to run: every one within a bound, or some that are drawn at random. */
public sealed interface Effort extends Serializable permits Depth, Sampling {
    /** Whether it is a complete search that goes at least so deep. */
    default boolean reaches(Depth least) {
        return this instanceof Depth depth && depth.compareTo(least) >= 0;
    }
}
