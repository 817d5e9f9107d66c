package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Race scenarios, as work for a run. */
public final class Races implements Source {
    private static final int SCENARIOS_IN_BATCH = 6;
    private static final int GENERATED_BY_DEFAULT = 3;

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
        List<Trace> traces = Stream.of(
                        Scenarios.crossings(target).stream(),
                        Scenarios.threeThreads(target).stream(),
                        StoredTraces.all().values().stream()
                                .filter(trace ->
                                        trace.isConcurrent() && trace.scope().admits(target.claim())),
                        Scenarios.generated(target, setup.seed())
                                .filter(Races::hasTwoThreads)
                                .limit(GENERATED_BY_DEFAULT))
                .flatMap(Function.identity())
                .toList();
        return quickly(traces).toList();
    }

    /** The rest of the matrix, then all of it under more schedules, and then longer scenarios without end. */
    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        Descriptor target = setup.target();
        List<Trace> crossings = Scenarios.crossings(target);
        List<Trace> rest = Scenarios.matrix(target).stream()
                .filter(trace -> !crossings.contains(trace))
                .toList();
        Stream<Trace> deep = Stream.concat(
                Stream.concat(crossings.stream(), rest.stream()), Scenarios.generated(target, setup.seed()));
        return Stream.concat(quickly(rest), deep.map(trace -> new Replay(List.of(trace), Effort.DEEP)));
    }

    /** A third thread costs as much as ten scenarios. */
    private static boolean hasTwoThreads(Trace trace) {
        return trace.steps().stream()
                .anyMatch(step ->
                        step instanceof Step.Parallel block && block.threads().size() == 2);
    }

    private static Stream<Batch> quickly(List<Trace> traces) {
        return IntStream.iterate(0, from -> from < traces.size(), from -> from + SCENARIOS_IN_BATCH)
                .mapToObj(from -> List.copyOf(traces.subList(from, Math.min(traces.size(), from + SCENARIOS_IN_BATCH))))
                .map(Replay::of);
    }
}
