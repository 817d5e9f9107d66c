package dev.arccheck.stress;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.race.Scenarios;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The jcstress races, as work for a run. */
public final class Stress implements Source {
    private static final List<Class<?>> ALL = Stream.of(CountRaces.class, WeakRaces.class, OrderRaces.class)
            .flatMap(family -> Stream.of(family.getClasses()).sorted(Comparator.comparing(Class::getName)))
            .toList();

    private static final List<String> BRIEFLY = options(2, 300, "-XX:+TieredCompilation");

    /** These flags make the optimizing compiler order instructions at random, as far as the memory model allows. */
    private static final List<String> AT_LENGTH =
            options(5, 1_000, "-XX:+UnlockDiagnosticVMOptions -XX:+StressLCM -XX:+StressGCM");

    private final List<Class<?>> tests;

    public Stress() {
        this(ALL);
    }

    public Stress(List<Class<?>> tests) {
        this.tests = tests;
    }

    private static List<String> options(int iterations, int millis, String flags) {
        return List.of(
                "-iters",
                "" + iterations,
                "-time",
                "" + millis,
                "-f",
                "1",
                "-fsm",
                "1",
                "-sc",
                "false",
                "-jvmArgs",
                flags);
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
        return Runtime.getRuntime().availableProcessors() < 2 ? Optional.of("two processors") : Optional.empty();
    }

    @Override
    public List<Batch> standard(RunSetup setup) {
        return List.of(new Round(setup.spec(), supported(setup), BRIEFLY));
    }

    @Override
    public Stream<Batch> deeper(RunSetup setup) {
        List<Class<?>> supported = supported(setup);
        return Stream.iterate(0, turn -> (turn + 1) % supported.size())
                .map(turn -> new Round(setup.spec(), List.of(supported.get(turn)), AT_LENGTH));
    }

    private List<Class<?>> supported(RunSetup setup) {
        Descriptor target = setup.target();
        return tests.stream()
                .filter(test -> Scenarios.suits(trace(test, target), target))
                .toList();
    }

    static Trace trace(Class<?> test, Descriptor target) {
        Race race = test.getAnnotation(Race.class);
        return TraceParser.parse("alloc a; %s; %s; parallel { thread { %s }; thread { %s } }"
                        .formatted(race.setUp(), race.count().reach(target, race.fewest()), race.one(), race.other()))
                .numbered();
    }
}
