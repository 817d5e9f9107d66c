package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.judge.Verdict;

/**
 * What became of a trace that was given by name.
 *
 * @param quick for a race, how many of the schedules that a default check tries were run
 * @param deeper how many more were run
 * @param outOfTime whether the time ended the search of a race that had not failed
 */
public record Replayed(Verdict verdict, long quick, long deeper, boolean outOfTime) {}
