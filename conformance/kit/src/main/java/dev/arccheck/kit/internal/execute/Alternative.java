package dev.arccheck.kit.internal.execute;

/**
 * A schedule that adds one {@link Relaxation} to one that was run.
 *
 * @param kind the same for two whose access is at one place, and misses a store at one place by a thread that has got as far
 */
public record Alternative(String kind, Schedule schedule) {}
