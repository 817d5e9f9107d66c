package dev.arccheck.benchmarks;

import dev.arccheck.defects.Defect;
import dev.arccheck.defects.DefectLoader;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.race.Races;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import dev.arccheck.kit.internal.worker.BatchRun;
import dev.arccheck.kit.internal.worker.Worker;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How often, how soon and how consistently each planted defect is found, by generation alone, as {@code --fail-fast} does it. */
public final class Scoreboard {
    private static final int SEEDS = 30;
    private static final int ENOUGH_ALIKE = 27;

    /** For races, and for a defect that loops for ever: each of those needs a worker JVM of its own. */
    private static final int COSTLY_SEEDS = 3;

    /** A failure, and the time until it was first seen. */
    private record Hit(Failure failure, double seconds) {}

    private Scoreboard() {}

    /** Takes the folder of the defects' jars, and optionally a pattern over {@code KIND:NAME}. */
    public static void main(String[] arguments) throws Exception {
        Pattern wanted = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
        System.out.printf("%-38s %7s %9s %7s %6s%n", "defect", "found", "median s", "same", "steps");
        for (Defect defect : Defect.in(Path.of(arguments[0]))) {
            if (!wanted.matcher(Words.of(defect.kind()) + ":" + defect.name()).find()) {
                continue;
            }
            TargetSpec spec = ServiceTargets.spec(defect.name(), List.of(defect.jar()), defect.profile());
            if (defect.kind() == Defect.Kind.SEQUENTIAL) {
                inProcess(defect, spec);
            } else {
                inWorker(defect, spec);
            }
        }
    }

    private static void inProcess(Defect defect, TargetSpec spec) throws Exception {
        try (DefectLoader loader = new DefectLoader(defect)) {
            Target target = new JvmTarget(loader.provider());
            TraceChecker judge = new TraceChecker(target, Level.LAYOUT, new Coverage());
            Function<Trace, Verdict> oracle = trace -> judge.judge(trace, Depth.QUICK);
            List<Hit> hits = search(
                    new GeneratedTraces(),
                    spec,
                    target.descriptor(),
                    SEEDS,
                    order -> new BatchRun(target, order).run());
            printFound(defect, hits, SEEDS);
            printShrunk(hits.stream()
                    .map(hit ->
                            Shrinker.shrink(Shrinker.withoutNeedlessMisuse(hit.failure(), oracle), oracle, () -> true))
                    .toList());
        }
    }

    private static void inWorker(Defect defect, TargetSpec spec) {
        try (Worker worker = Worker.of(spec, true)) {
            Source source = defect.concurrent() ? Races.unwritten() : new GeneratedTraces();
            printFound(defect, search(source, spec, worker.target(), COSTLY_SEEDS, worker::run), COSTLY_SEEDS);
            System.out.println();
        }
    }

    /** The first failure under each seed that has one. */
    private static List<Hit> search(
            Source source, TargetSpec spec, Descriptor target, int seeds, Function<BatchRequest, BatchResult> context) {
        List<Hit> hits = new ArrayList<>();
        for (long seed = 1; seed <= seeds; seed++) {
            long start = System.nanoTime();
            for (Batch batch : source.standard(new RunSetup(spec, target, seed))) {
                BatchResult result =
                        context.apply(BatchRequest.alone(batch, target.level(), BatchRequest.HANG_TIMEOUT));

                Verdict first = result.failures().isEmpty()
                        ? result.last()
                        : result.failures().get(0);
                if (first instanceof Failure failure) {
                    hits.add(new Hit(failure, (System.nanoTime() - start) / 1e9));
                    break;
                }
            }
        }
        return hits;
    }

    private static void printFound(Defect defect, List<Hit> hits, int seeds) {
        double median =
                hits.isEmpty() ? Double.NaN : Timing.median(hits.stream().mapToDouble(Hit::seconds));
        System.out.printf(Locale.ROOT, "%-38s %4d/%-2d %9.2f", defect.name(), hits.size(), seeds, median);
    }

    /** Where too few seeds agree, it lists what they came to. */
    private static void printShrunk(List<Failure> shrunk) {
        Map<String, Long> byTrace = shrunk.stream()
                .collect(Collectors.groupingBy(
                        failure -> failure.rule() + "  " + FailureText.oneLine(failure),
                        TreeMap::new,
                        Collectors.counting()));
        long same = byTrace.values().stream().reduce(0L, Math::max);
        int steps = shrunk.stream().mapToInt(failure -> failure.trace().size()).reduce(0, Math::max);
        System.out.printf(Locale.ROOT, " %4d/%-2d %6d%n", same, SEEDS, steps);
        if (same < ENOUGH_ALIKE) {
            byTrace.forEach((trace, count) -> System.out.printf(Locale.ROOT, "  %4d  %s%n", count, trace));
        }
    }
}
