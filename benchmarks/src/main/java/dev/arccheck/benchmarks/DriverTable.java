package dev.arccheck.benchmarks;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.natives.LibraryFactory;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Steps and scenarios a second through one native driver and the line protocol. A bulk step counts once. */
public final class DriverTable {
    private static final int ROUNDS = 5;
    private static final long ROUND_NANOS = 1_000_000_000L;

    private static final List<Trace> RACES = Stream.of(
                    "thread { storeWeak w b }; thread { loadWeakRetained w }",
                    "thread { storeWeak w b }; thread { initWeak x b }",
                    "thread { storeWeak w b }; thread { release a }",
                    "thread { retain a; release a }; thread { storeWeak w nil; release b }")
            .map(threads -> TraceParser.parse("alloc a; alloc b; initWeak w a; parallel { " + threads + " }"))
            .toList();

    private DriverTable() {}

    public static void main(String[] arguments) {
        try (Target target = new LibraryFactory().open(List.of(arguments))) {
            List<Trace> traces = new ArrayList<>();
            Generator.generate(target.descriptor(), 1, 1_000, traces::add);
            List<Program> programs = traces.stream()
                    .map(trace -> Program.of(trace, target.descriptor()))
                    .toList();

            List<Program> races = RACES.stream()
                    .map(race -> Program.of(race, target.descriptor()))
                    .toList();
            System.out.println("| " + target.descriptor().name() + " | Median a second | Range |\n|---|---|---|");
            row("runs of generated traces, on either heap", () -> runs(target, programs));
            row("schedules of races run, one forced switch", () -> runs(target, races));
            row("steps run on both heaps, judged and passed", () -> stepsJudged(target, traces));
            row("scenarios judged, one forced switch", () -> scenarios(target, Depth.QUICK));
            row("scenarios judged, two", () -> scenarios(target, Depth.TWO_SWITCHES));
        }
    }

    private static long runs(Target target, List<Program> programs) {
        return programs.stream()
                .mapToLong(program ->
                        target.run(program, Depth.QUICK, history -> true).histories())
                .sum();
    }

    /** As a check's report counts them. */
    private static long stepsJudged(Target target, List<Trace> traces) {
        Coverage coverage = new Coverage();
        TraceChecker judge = new TraceChecker(target, Level.ARC, coverage);
        traces.forEach(trace -> judge.judge(trace, Depth.QUICK));
        return coverage.of(Count.STEPS);
    }

    /** A search ends at its first failure, so only those that pass are counted. */
    private static long scenarios(Target target, Effort effort) {
        TraceChecker judge = new TraceChecker(target, Level.ARC, new Coverage());
        return RACES.stream()
                .filter(race -> judge.judge(race, effort) instanceof Verdict.Passed)
                .count();
    }

    private static void row(String label, LongSupplier work) {
        rate(work);
        double[] rates = new double[ROUNDS];
        Arrays.setAll(rates, round -> rate(work));
        Arrays.sort(rates);
        System.out.printf("| %s | %,.0f | %,.0f to %,.0f |%n", label, rates[ROUNDS / 2], rates[0], rates[ROUNDS - 1]);
    }

    private static double rate(LongSupplier work) {
        long start = System.nanoTime();
        long done = 0;
        while (System.nanoTime() - start < ROUND_NANOS) {
            done += work.getAsLong();
        }
        return done * 1e9 / (System.nanoTime() - start);
    }
}
