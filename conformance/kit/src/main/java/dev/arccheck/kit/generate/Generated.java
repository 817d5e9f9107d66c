package dev.arccheck.kit.generate;

import dev.arccheck.kit.engine.Assignment;
import dev.arccheck.kit.engine.Batch;
import dev.arccheck.kit.engine.Bench;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.engine.Source;
import dev.arccheck.kit.target.Effort;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Generated traces, as work for a run. */
public final class Generated implements Source {
    private static final int TRACES_IN_BATCH = 1_000;
    private static final int BATCHES_IN_PROCESS = 24;
    private static final int BATCHES_OUT_OF_PROCESS = 8;

    private record Draw(long seed) implements Batch {
        @Override
        public void run(Bench bench) {
            Generator.generate(bench.target(), seed, TRACES_IN_BATCH, trace -> bench.judge(trace, Effort.QUICK));
        }
    }

    @Override
    public Engine engine() {
        return Engine.SEQUENTIAL;
    }

    @Override
    public List<Batch> standard(Assignment assignment) {
        return all(assignment).limit(standardCount(assignment)).toList();
    }

    @Override
    public Stream<Batch> deeper(Assignment assignment) {
        return all(assignment).skip(standardCount(assignment));
    }

    private static int standardCount(Assignment assignment) {
        return assignment.inProcess() ? BATCHES_IN_PROCESS : BATCHES_OUT_OF_PROCESS;
    }

    private static Stream<Batch> all(Assignment assignment) {
        SplittableRandom seeds = new SplittableRandom(assignment.seed());
        return Stream.iterate(seeds.nextLong(), previous -> seeds.nextLong()).map(Draw::new);
    }
}
