package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Samples;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Optional;

/** What a batch has to work with. */
public interface BatchContext {
    /** The target, at the level being checked. */
    Descriptor target();

    /** Runs and judges a valid trace. A failure is kept for shrinking and reporting. */
    Verdict judge(ValidTrace trace, Effort effort);

    default Verdict judge(Trace trace, Effort effort) {
        return judge(ValidTrace.of(trace), effort);
    }

    /** The same under sampled schedules. {@code isNew} says whether it is the first time for this race. */
    default Samples sample(ValidTrace race, Sampling sampling, boolean isNew) {
        return new Samples(judge(race, sampling), List.of());
    }

    /** The same with stale reads and spurious failures, for a target that can make them. */
    default Verdict relax(ValidTrace race, StaleSearch search, StaleSearch.Budget budget) {
        return judge(race, Sampling.USUAL);
    }

    /** Keeps a failure that was found by other means than {@link #judge}. It is reported as it is. */
    void report(Failure failure);

    /** States the bounds of a search. */
    void bounded(Search search);

    Coverage coverage();

    /** What records the target's code, if anything does. */
    default Optional<CodeRecorder> recorder() {
        return Optional.empty();
    }
}
