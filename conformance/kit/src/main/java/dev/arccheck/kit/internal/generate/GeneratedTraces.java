package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Depth;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generated traces, in batches for a run. */
public final class GeneratedTraces implements Source {
    private static final int TRACES_IN_BATCH = 1_000;
    private static final int BATCHES_IN_PROCESS = 22;
    private static final int BATCHES_OUT_OF_PROCESS = 6;

    /** A guided batch starts from nothing, so it is longer than the others. Only the last of the fixed work is one, and one in so many after it. */
    private static final int TRACES_IN_GUIDED_BATCH = 3_000;

    private static final int GUIDED_ONE_IN = 4;

    private static final int LARGEST_IN_PROCESS = 1_024;
    private static final int LARGEST_OUT_OF_PROCESS = 256;
    private static final int LARGEST_WITH_TIME = 8_192;
    private static final int LARGEST_COUNT = 1 << 17;
    private static final int LARGEST_COUNT_WITH_TIME = 1 << 21;

    private record Draw(long seed) implements Batch {
        @Override
        public void run(BatchContext context) {
            Generator.valid(context.target(), seed, TRACES_IN_BATCH)
                    .forEach(trace -> context.judge(trace, Depth.QUICK));
        }
    }

    @Override
    public Engine engine() {
        return Engine.SEQUENTIAL;
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return Stream.concat(
                        all(setup).limit(standardCount(setup)),
                        Stream.concat(
                                Stream.of(new LargeCounts(LARGEST_COUNT)),
                                sizes(setup, 4, setup.inProcess() ? LARGEST_IN_PROCESS : LARGEST_OUT_OF_PROCESS)))
                .toList();
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        return Stream.concat(
                sizes(setup, 2 * (setup.inProcess() ? LARGEST_IN_PROCESS : LARGEST_OUT_OF_PROCESS), LARGEST_WITH_TIME),
                Stream.concat(
                        Stream.of(new LargeCounts(LARGEST_COUNT_WITH_TIME)),
                        all(setup).skip(standardCount(setup))));
    }

    private static Stream<Batch> sizes(RunSetup setup, int smallest, int largest) {
        return IntStream.iterate(smallest, power -> power <= largest, power -> 2 * power)
                .mapToObj(power -> new Sizes(power, setup.seed() + power));
    }

    private static int standardCount(RunSetup setup) {
        return setup.inProcess() ? BATCHES_IN_PROCESS : BATCHES_OUT_OF_PROCESS;
    }

    private static Stream<Batch> all(RunSetup setup) {
        Dice seeds = new Dice(setup.seed());
        int firstGuided = standardCount(setup) - 1;
        return Stream.iterate(0L, index -> index + 1)
                .map(index -> index >= firstGuided && (index - firstGuided) % GUIDED_ONE_IN == 0
                        ? new GuidedTraces(seeds.seed(), TRACES_IN_GUIDED_BATCH)
                        : new Draw(seeds.seed()));
    }
}
