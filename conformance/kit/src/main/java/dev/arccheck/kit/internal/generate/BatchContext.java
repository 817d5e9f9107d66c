package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.BitSet;
import java.util.List;

/** What a batch has to work with. */
public interface BatchContext {
    /** The target, at the level being checked. */
    Descriptor target();

    /** Runs and judges a valid trace. A failure is kept for shrinking and reporting. */
    Verdict judge(ValidTrace trace, Effort effort);

    default Verdict judge(Trace trace, Effort effort) {
        return judge(ValidTrace.of(trace), effort);
    }

    /** Keeps a failure that was found by other means than {@link #judge}. It is reported as it is. */
    void report(Failure failure);

    /** Adds a batch to the run. Where there are workers, any of them may take it. */
    default void later(Batch batch) {
        batch.run(this);
    }

    /** States the bounds of a search. */
    void bounded(Search search);

    /** See {@link Target#sitesReached}. */
    default List<BitSet> sitesReached(List<Step> steps) {
        return List.of();
    }

    Coverage coverage();
}
