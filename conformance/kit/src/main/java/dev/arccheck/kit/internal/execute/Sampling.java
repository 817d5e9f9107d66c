package dev.arccheck.kit.internal.execute;

import java.util.List;

/**
 * Which schedules of a race to draw.
 *
 * @param samples how many. A target that screens its runs may make more in the same time
 * @param focus the places in the runtime's code that are to get most of the pauses, as {@link Reach#places} gave them
 */
public record Sampling(int samples, int seed, List<String> focus) {
    /** For a race that is sampled by itself. */
    public static final Sampling USUAL = new Sampling(200, 1, List.of());
}
