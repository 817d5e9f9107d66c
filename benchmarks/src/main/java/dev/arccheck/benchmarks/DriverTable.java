package dev.arccheck.benchmarks;

import dev.arccheck.kit.generate.Generator;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.judge.Coverage.Count;
import dev.arccheck.kit.judge.Judge;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.Target;
import dev.arccheck.natives.LibraryFactory;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Steps and schedules a second through the native driver, counted as a check's report counts them. */
public final class DriverTable {
    private static final int ROUNDS = 5;
    private static final long ROUND_NANOS = 2_000_000_000L;

    private static final List<Trace> RACES = Stream.of(
                    "thread { storeWeak w b }; thread { loadWeakRetained w }",
                    "thread { storeWeak w b }; thread { copyWeak x w }",
                    "thread { storeWeak w b }; thread { release a }",
                    "thread { retain a; release a }; thread { storeWeak w nil; release b }")
            .map(threads -> TraceParser.parse("alloc a; alloc b; initWeak w a; parallel { " + threads + " }"))
            .toList();

    private DriverTable() {}

    public static void main(String[] arguments) {
        String library = Path.of(arguments[0]).toAbsolutePath().toString();
        try (Target target = new LibraryFactory().open(List.of(library))) {
            List<Trace> generated = new ArrayList<>();
            Generator.generate(target.descriptor(), 1, 1_000, generated::add);

            System.out.println("| " + target.descriptor().name() + " | Median a second | Range |\n|---|---|---|");
            row("steps of generated traces, each run on both heaps", target, generated, Effort.QUICK, Count.STEPS);
            row("schedules with up to one forced switch", target, RACES, Effort.QUICK, Count.INTERLEAVINGS);
            row("schedules with up to two", target, RACES.subList(0, 1), Effort.DEEP, Count.INTERLEAVINGS);
        }
    }

    /** The steps of a trace that fails are not counted, but its time is. */
    private static void row(String label, Target target, List<Trace> traces, Effort effort, Count unit) {
        double[] rates = new double[ROUNDS];
        for (int round = -1; round < ROUNDS; round++) {
            Coverage coverage = new Coverage();
            Judge judge = new Judge(target, Level.ARC, coverage);
            long start = System.nanoTime();
            while (System.nanoTime() - start < ROUND_NANOS) {
                traces.forEach(trace -> judge.judge(trace, effort));
            }
            // The first round only warms up.
            rates[Math.max(round, 0)] = coverage.of(unit) * 1e9 / (System.nanoTime() - start);
        }
        Arrays.sort(rates);
        System.out.printf("| %s | %,.0f | %,.0f to %,.0f |%n", label, rates[ROUNDS / 2], rates[0], rates[ROUNDS - 1]);
    }
}
