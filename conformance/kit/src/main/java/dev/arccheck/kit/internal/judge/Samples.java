package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Reach;
import java.util.List;

/**
 * What came of sampling a race's schedules.
 *
 * @param places see {@link Reach#places}
 */
public record Samples(Verdict verdict, List<String> places) {}
