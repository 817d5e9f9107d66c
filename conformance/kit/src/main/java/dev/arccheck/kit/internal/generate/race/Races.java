package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.kit.internal.generate.RelaxedReplay;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Races, as work for a run: a few stored ones, short ones under every schedule, and long ones under sampled schedules. */
public final class Races implements Source {
    private static final int SHORT_BATCHES = 7;
    private static final int LONG_BATCHES = 26;

    /** A run takes over twice as long where each access is also checked for data races. */
    private static final int LONG_BATCHES_WITH_DATA_RACES = 9;

    private static final int RELAXED_BATCHES = 3;

    /** The kinds that find least in a second have their first turn after the batches with these numbers. */
    private static final int RELAXED_AFTER = 2;

    private static final int BOUNDARIES_AFTER = 4;

    private static final StaleSearch.Runs FOR_A_STORED_RACE = new StaleSearch.Runs(200, 400);

    private final Predicate<Batch> wanted;

    public Races() {
        this(batch -> true);
    }

    private Races(Predicate<Batch> wanted) {
        this.wanted = wanted;
    }

    /** Only the long races, to measure what they find alone. */
    public static Races sampled() {
        return new Races(LongRaces.class::isInstance);
    }

    /** Only the races at the counts where the runtime is seen to change how it counts. */
    public static Races atBoundaries() {
        return new Races(BoundaryRaces.class::isInstance);
    }

    /** Only the races that nobody wrote. */
    public static Races unwritten() {
        return new Races(batch -> !(batch instanceof Replay || batch instanceof RelaxedReplay));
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
        List<Trace> stored = StoredTraces.all().values().stream()
                .filter(trace -> trace.isConcurrent() && trace.scope().admits(target.claim()))
                .toList();
        StaleSearch.Budget forStored = new StaleSearch.Budget(
                new Dice(setup.seed()).between(0, Integer.MAX_VALUE - 1), FOR_A_STORED_RACE, StaleSearch.Runs.NONE);
        return Stream.of(
                        Stream.of(
                                new Replay(stored, Depth.TWO_SWITCHES), Replay.of(CountRaces.forEverySchedule(target))),
                        generated(target, new Dice(setup.seed())),
                        Stream.of(new RelaxedReplay(stored, forStored))
                                .filter(unused -> target.has(Capability.STALE_READS)),
                        Stream.of(Replay.of(CountRaces.forLincheck(target))))
                .<Batch>flatMap(Function.identity())
                .filter(wanted)
                .toList();
    }

    /** More of the same without end, and now and then a few short races under many schedules. */
    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        Descriptor target = setup.target();
        Dice seeds = new Dice(~setup.seed());
        return Stream.generate(() -> Stream.concat(
                        generated(target, seeds),
                        Stream.of(new Replay(
                                RaceGenerator.shortRaces(target, seeds.seed())
                                        .limit(2)
                                        .map(ValidTrace::trace)
                                        .toList(),
                                Depth.DEEP))))
                .flatMap(Function.identity())
                .filter(wanted);
    }

    /** The kinds are spread evenly, so that a run which stops early has had each. */
    private static Stream<Batch> generated(Descriptor target, Dice seeds) {
        int all = SHORT_BATCHES + (target.has(Capability.DATA_RACES) ? LONG_BATCHES_WITH_DATA_RACES : LONG_BATCHES);
        return IntStream.range(0, all).boxed().flatMap(index -> {
            long seed = seeds.seed();
            Batch batch = index * SHORT_BATCHES % all < SHORT_BATCHES || !target.has(Capability.LONG_THREADS)
                    ? new ShortRaces(seed)
                    : new LongRaces(seed);
            List<Batch> batches = new ArrayList<>(List.of(batch));
            if (Math.floorMod((index - RELAXED_AFTER) * RELAXED_BATCHES, all) < RELAXED_BATCHES
                    && target.has(Capability.STALE_READS)) {
                batches.add(new RelaxedRaces(~seed));
            }
            if (index == BOUNDARIES_AFTER && target.claim().profile() == null) {
                batches.add(new BoundaryRaces(~seed));
            }
            return batches.stream();
        });
    }

    /** Whether to draw another race. A target that needs the slow scheduler gets one of each batch, or a check would take hours. */
    static boolean canAffordMore(BatchContext context) {
        return context.coverage().of(Count.HANDED_OVER) == 0;
    }
}
