package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.runtime.Capability;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Races, as work for a run: a few stored ones, short ones under every schedule, and long ones under sampled schedules. */
public final class Races implements Source {
    private static final int BATCHES = 32;

    /** One batch in so many is of short races. */
    private static final int SHORT_ONE_IN = 6;

    private final boolean withStored;

    public Races() {
        this(true);
    }

    private Races(boolean withStored) {
        this.withStored = withStored;
    }

    /** Only the races that nobody wrote, to measure what they find alone. */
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
        List<Batch> batches =
                new ArrayList<>(generated(target, setup.seed()).limit(BATCHES).toList());
        if (withStored) {
            batches.add(
                    0,
                    new Replay(
                            StoredTraces.all().values().stream()
                                    .filter(trace -> trace.isConcurrent()
                                            && trace.scope().admits(target.claim()))
                                    .toList(),
                            Effort.TWO_SWITCHES));
            batches.add(Replay.of(CountRaces.forLincheck(target)));
        }
        return batches;
    }

    /** More of the same without end, and now and then one short race under many schedules. */
    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        Descriptor target = setup.target();
        Iterator<Batch> generated = generated(target, ~setup.seed()).iterator();
        return IntStream.iterate(0, round -> round + 1)
                .mapToObj(round -> round % 20 == 19
                        ? new Replay(
                                RaceGenerator.shortRaces(target, setup.seed() + round)
                                        .limit(1)
                                        .map(ValidTrace::trace)
                                        .toList(),
                                Effort.DEEP)
                        : generated.next());
    }

    private static Stream<Batch> generated(Descriptor target, long seed) {
        Dice seeds = new Dice(seed);
        return IntStream.iterate(0, index -> index + 1)
                .mapToObj(index -> index % SHORT_ONE_IN == 1 || !target.has(Capability.LONG_THREADS)
                        ? new ShortRaces(seeds.seed())
                        : new LongRaces(seeds.seed()));
    }

    /** Whether to draw another race. A target that needs the slow scheduler gets one of each batch, or a check would take hours. */
    static boolean canAffordMore(BatchContext context) {
        return context.coverage().of(Count.HANDED_OVER) == 0;
    }
}
