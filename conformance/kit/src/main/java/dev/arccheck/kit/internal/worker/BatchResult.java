package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch came to.
 *
 * @param failures the smallest of each symptom, commonest first, and then the rest that no earlier finding explains
 * @param reported failures that cannot be run again, and so cannot be shrunk
 * @param last the verdict on the last trace
 * @param cutShort whether that trace hung or ended the worker, so that the rest of the batch did not run
 * @param hits the code that was reached, if that was asked for and can be seen
 */
public record BatchResult(
        Coverage coverage,
        List<Failure> failures,
        List<Failure> reported,
        List<Search> searches,

        @Nullable Verdict last,
        boolean cutShort,
        @Nullable Hits hits)
        implements Serializable {}
