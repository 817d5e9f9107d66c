package dev.arccheck.stress;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.race.CountRaces;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Races on real threads, as work for a run.
 *
 * @param races gives the traces for a target
 */
public record Stress(Function<Descriptor, List<Trace>> races) implements Source {
    public Stress() {
        this(CountRaces::forStress);
    }

    @Override
    public Engine engine() {
        return Engine.STRESS;
    }

    @Override
    public Optional<String> unsupported(RunSetup setup) {
        if (!setup.inProcess()) {
            return Optional.of("a runtime on the JVM");
        }
        Descriptor target = setup.target();
        int threads = Math.max(2, brief(setup).threads());
        if (Runtime.getRuntime().availableProcessors() < threads) {
            return Optional.of(threads + " processors");
        }
        return races.apply(target).stream()
                .flatMap(trace -> target.lacks(ValidTrace.of(trace)).stream())
                .findFirst();
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return List.of(brief(setup));
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        List<Trace> traces = races.apply(setup.target());
        return Stream.iterate(0, turn -> (turn + 1) % traces.size())
                .map(turn -> new Round(setup.spec(), List.of(traces.get(turn)), Round.Length.LONG));
    }

    private Round brief(RunSetup setup) {
        return new Round(setup.spec(), races.apply(setup.target()), Round.Length.BRIEF);
    }
}
