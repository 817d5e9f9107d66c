package dev.arccheck.defects;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The traces that a default check generates for a target, drawn on demand and kept for the next defect. */
final class Corpus implements BatchContext {
    private final Descriptor target;
    private final List<Batch> batches;
    private final List<List<Trace>> drawn = new ArrayList<>();

    Corpus(Descriptor target) {
        this.target = target;
        this.batches = new GeneratedTraces()
                .standard(new RunSetup(
                        ServiceTargets.spec(target.name(), List.of(), null), target, Options.DEFAULT_SEED));
    }

    Stream<Trace> traces() {
        return IntStream.range(0, batches.size()).boxed().flatMap(index -> batch(index).stream());
    }

    private List<Trace> batch(int index) {
        if (index == drawn.size()) {
            drawn.add(new ArrayList<>());
            batches.get(index).run(this);
        }
        return drawn.get(index);
    }

    @Override
    public Descriptor target() {
        return target;
    }

    @Override
    public Verdict judge(ValidTrace trace, Effort effort) {
        drawn.get(drawn.size() - 1).add(trace.trace());
        return new Verdict.Inconclusive("kept for later");
    }

    @Override
    public void report(Failure failure) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void bounded(Search search) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Coverage coverage() {
        return new Coverage();
    }
}
