package dev.arccheck.defects;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Assignment;
import dev.arccheck.kit.engine.Batch;
import dev.arccheck.kit.engine.Bench;
import dev.arccheck.kit.engine.Search;
import dev.arccheck.kit.generate.Generated;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.jvm.ServiceTargets;
import dev.arccheck.kit.target.Descriptor;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The traces that a default check generates for a target, drawn on demand and kept for the next defect. */
final class Corpus implements Bench {
    private final Descriptor target;
    private final List<Batch> batches;
    private final List<List<Trace>> drawn = new ArrayList<>();

    Corpus(Descriptor target) {
        this.target = target;
        this.batches = new Generated()
                .standard(new Assignment(
                        ServiceTargets.spec(target.name(), List.of(), null), target, Options.DEFAULT_SEED, true));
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
    public Verdict judge(Trace trace, Effort effort) {
        drawn.get(drawn.size() - 1).add(trace);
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
