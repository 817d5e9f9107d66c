package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs batches with an oracle in place of a target, and keeps all that they do. */
public final class BatchLog implements BatchContext {
    public final List<Trace> traces = new ArrayList<>();
    final List<Failure> failures = new ArrayList<>();
    final List<Search> searches = new ArrayList<>();
    private final Coverage coverage = new Coverage();
    private final Descriptor target;
    private final Function<Trace, Verdict> oracle;

    public BatchLog(Descriptor target, Function<Trace, Verdict> oracle, List<Batch> batches) {
        this.target = target;
        this.oracle = oracle;
        batches.forEach(batch -> batch.run(this));
    }

    @Override
    public Descriptor target() {
        return target;
    }

    @Override
    public Verdict judge(ValidTrace valid, Effort effort) {
        traces.add(valid.trace());
        Verdict verdict = oracle.apply(valid.trace());
        if (verdict instanceof Failure failure) {
            report(failure);
        }
        return verdict;
    }

    @Override
    public void report(Failure failure) {
        failures.add(failure);
    }

    @Override
    public void bounded(Search search) {
        searches.add(search);
    }

    @Override
    public Coverage coverage() {
        return coverage;
    }
}
