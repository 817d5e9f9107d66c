package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Race scenarios, as work for a run: written, derived from the target, and generated. */
public final class Races implements Source {
    private static final int WRITTEN_IN_BATCH = 24;
    private static final int GENERATED_IN_BATCH = 100;
    private static final int GENERATED_BATCHES = 10;

    /** Outside the JVM nothing says which code a call reaches, so generated races take the place of derived ones. */
    private static final int GENERATED_BATCHES_ALONE = 14;

    private static final int TRACES_WATCHED = 1_500;

    private final boolean withWritten;

    public Races() {
        this(true);
    }

    private Races(boolean withWritten) {
        this.withWritten = withWritten;
    }

    /** Only the scenarios that nobody wrote, to measure what they find alone. */
    public static Races unwritten() {
        return new Races(false);
    }

    @Override
    public Engine engine() {
        return Engine.CONCURRENT;
    }

    @Override
    public Optional<String> unsupported(RunSetup setup) {
        return setup.target().has(Capability.THREADS) ? Optional.empty() : Optional.of(Capability.THREADS.toString());
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        Descriptor target = setup.target();
        SplittableRandom seeds = new SplittableRandom(setup.seed());
        List<Batch> batches = new ArrayList<>();
        if (setup.inProcess()) {
            batches.add(new DerivedRaces(seeds.nextLong(), TRACES_WATCHED));
        }
        if (withWritten) {
            List<Trace> written = new ArrayList<>(Scenarios.crossings(target));
            StoredTraces.all().values().stream()
                    .filter(trace -> trace.isConcurrent() && trace.scope().admits(target.claim()))
                    .forEach(written::add);
            batches.addAll(replays(written, setup.inProcess() ? Effort.TWO_SWITCHES : Effort.QUICK));
            batches.addAll(replays(Scenarios.finalReleases(target), Effort.QUICK));
            batches.addAll(replays(Scenarios.threeThreads(target), Effort.QUICK));
        }
        if (withWritten && setup.inProcess()) {
            batches.add(Replay.of(Scenarios.forLincheck(target)));
        }
        seeds.longs(setup.inProcess() ? GENERATED_BATCHES : GENERATED_BATCHES_ALONE)
                .forEach(seed -> batches.add(new GeneratedRaces(seed, GENERATED_IN_BATCH)));
        return batches;
    }

    /** The whole matrix, and then without end: more that are derived, more that are generated, and one under many schedules. */
    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        Descriptor target = setup.target();
        List<Trace> matrix = withWritten ? Scenarios.matrix(target) : List.of();
        SplittableRandom seeds = new SplittableRandom(~setup.seed());
        Stream<Batch> endless = IntStream.iterate(0, round -> round + 1).mapToObj(round -> {
            long seed = seeds.nextLong();
            if (round % 100 == 99 && setup.inProcess()) {
                return new DerivedRaces(seed, 4 * TRACES_WATCHED);
            } else if (round % 10 == 9) {
                Stream<Trace> one = round % 20 == 9 && withWritten
                        ? Stream.of(matrix.get(Math.floorMod(seed, matrix.size())))
                        : new GeneratedRaces(seed, 1).traces(target);
                return new Replay(one.toList(), Effort.DEEP);
            }
            return new GeneratedRaces(seed, GENERATED_IN_BATCH);
        });
        return Stream.concat(replays(matrix, Effort.TWO_SWITCHES).stream(), endless);
    }

    /** Whether to draw another race. A target that needs the slow scheduler gets one of each batch, or a check would take hours. */
    static boolean canAffordMore(BatchContext context) {
        return context.coverage().of(Count.HANDED_OVER) == 0;
    }

    private static List<Batch> replays(List<Trace> traces, Effort effort) {
        return inBatches(traces, WRITTEN_IN_BATCH)
                .<Batch>map(some -> new Replay(some, effort))
                .toList();
    }

    static <T> Stream<List<T>> inBatches(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> List.copyOf(all.subList(from, Math.min(all.size(), from + size))));
    }
}
