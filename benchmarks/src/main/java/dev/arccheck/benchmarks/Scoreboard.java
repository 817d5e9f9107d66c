package dev.arccheck.benchmarks;

import dev.arccheck.defects.Defect;
import dev.arccheck.defects.DefectLoader;
import dev.arccheck.kit.check.Check;
import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Result;
import dev.arccheck.kit.engine.Assignment;
import dev.arccheck.kit.engine.Batch;
import dev.arccheck.kit.engine.Source;
import dev.arccheck.kit.generate.Generated;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Judge;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.jvm.JvmTarget;
import dev.arccheck.kit.jvm.ServiceTargets;
import dev.arccheck.kit.race.Races;
import dev.arccheck.kit.shrink.Shrinker;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.Target;
import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.kit.worker.Order;
import dev.arccheck.kit.worker.Session;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** How often, how soon and how consistently each planted defect is found, by generation alone, as {@code --fail-fast} does it. */
public final class Scoreboard {
    private static final int SEEDS = 30;

    /** For races, and for a defect that loops for ever: each of those needs worker JVMs of its own. */
    private static final int COSTLY_SEEDS = 3;

    /** A shrunk failure, and the time until it was first seen. */
    private record Hit(Failure failure, double seconds) {}

    private Scoreboard() {}

    /** Takes the folder of the defects' jars, and optionally a pattern over {@code KIND:NAME}. */
    public static void main(String[] arguments) throws Exception {
        System.out.printf("%-38s %7s %7s %6s %9s%n", "defect", "found", "same", "steps", "median s");
        for (Defect defect : Defect.in(Path.of(arguments[0]))) {
            String label = (defect.concurrent() ? "concurrent:" : "sequential:") + defect.name();
            if (arguments.length > 1
                    && !Pattern.compile(arguments[1]).matcher(label).find()) {
                continue;
            }
            TargetSpec spec = ServiceTargets.spec(defect.name(), List.of(defect.jar()), defect.profile());
            if (defect.kind() != Defect.Kind.SEQUENTIAL) {
                print(
                        defect,
                        COSTLY_SEEDS,
                        seed -> inWorkers(spec, defect.concurrent() ? new Races() : new Generated(), seed));
            } else {
                try (DefectLoader loader = new DefectLoader(defect)) {
                    Target target = new JvmTarget(loader.provider());
                    print(defect, SEEDS, seed -> inProcess(spec, target, seed));
                }
            }
        }
    }

    private static void print(Defect defect, int seeds, LongFunction<Optional<Hit>> search) {
        List<Hit> hits = LongStream.rangeClosed(1, seeds)
                .mapToObj(search)
                .flatMap(Optional::stream)
                .toList();
        Map<String, Long> byTrace = hits.stream()
                .collect(Collectors.groupingBy(hit -> hit.failure().trace().toString(), Collectors.counting()));
        System.out.printf(
                Locale.ROOT,
                "%-38s %4d/%-2d %4d/%-2d %6d %9.2f%n",
                defect.name(),
                hits.size(),
                seeds,
                byTrace.values().stream().mapToLong(count -> count).max().orElse(0),
                seeds,
                hits.stream()
                        .mapToInt(hit -> hit.failure().trace().size())
                        .max()
                        .orElse(0),
                hits.isEmpty() ? Double.NaN : Timing.median(hits.stream().mapToDouble(Hit::seconds)));
    }

    private static Optional<Hit> inProcess(TargetSpec spec, Target target, long seed) {
        long start = System.nanoTime();
        Level level = target.descriptor().level();
        for (Batch batch : new Generated().standard(new Assignment(spec, target.descriptor(), seed, true))) {
            List<Failure> failures = new Session(target, Order.alone(batch, level, Order.PATIENCE))
                    .run()
                    .failures();
            if (!failures.isEmpty()) {
                double seconds = (System.nanoTime() - start) / 1e9;
                Judge judge = new Judge(target, level, new Coverage());
                Function<Trace, Verdict> oracle = trace -> judge.judge(trace, Effort.QUICK);
                return Optional.of(new Hit(
                        Shrinker.shrink(Shrinker.withoutIdleMisuse(failures.get(0), oracle), oracle, () -> true),
                        seconds));
            }
        }
        return Optional.empty();
    }

    private static Optional<Hit> inWorkers(TargetSpec spec, Source source, long seed) {
        Result result = Check.run(spec, Options.defaults().seeded(seed).failingFast(), List.of(source));
        return result.failures().stream()
                .findFirst()
                .map(failure -> new Hit(failure, result.elapsed().toMillis() / 1e3));
    }
}
