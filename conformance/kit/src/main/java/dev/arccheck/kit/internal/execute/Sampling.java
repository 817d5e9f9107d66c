package dev.arccheck.kit.internal.execute;

import java.util.List;

/**
 * Schedules that are drawn at random, for a target that takes long threads. The race's own schedule goes first.
 *
 * @param samples how many. A target that screens its runs may make more in the same time
 * @param focus the places in the runtime's code that are to get most of the pauses, as {@link Reach#places} gave them
 * @param seeksRelaxations whether to follow the memory orders of each run, and give {@link Reach#alternatives}
 */
public record Sampling(int samples, int seed, List<String> focus, boolean seeksRelaxations) implements Effort {
    public Sampling(int samples, int seed, List<String> focus) {
        this(samples, seed, focus, false);
    }

    /** Only the {@link Schedule} that the program comes with, followed as nearly as it can be. */
    public static final Sampling SAVED = new Sampling(0, 0, List.of());

    /** For a race that is sampled by itself. */
    public static final Sampling USUAL = new Sampling(200, 1, List.of());
}
