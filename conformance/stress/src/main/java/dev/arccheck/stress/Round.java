package dev.arccheck.stress;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** One run of jcstress, as a batch. Each sample is of one of its traces, and each trace must get samples. */
record Round(TargetSpec spec, List<Trace> traces, Length length) implements Batch {
    /** How long each trace is run, and under which compiler flags. */
    enum Length {
        BRIEF(2, 100, "-XX:+TieredCompilation"),
        /** These flags make the optimizing compiler order instructions at random, as far as the memory model allows. */
        LONG(5, 1_000, "-XX:+UnlockDiagnosticVMOptions -XX:+StressLCM -XX:+StressGCM");

        final int iterations;
        final int millis;
        final String flags;

        Length(int iterations, int millis, String flags) {
            this.iterations = iterations;
            this.millis = millis;
            this.flags = flags;
        }
    }

    int threads() {
        return traces.stream()
                .flatMap(trace -> trace.steps().stream())
                .mapToInt(step ->
                        step instanceof Step.Parallel block ? block.threads().size() : 0)
                .max()
                .orElseThrow();
    }

    @Override
    public void run(BatchContext context) {
        TestResult result = Forks.run(this, context.target());
        if (result.status() == Status.TIMEOUT_ERROR && traces.size() > 1) {
            // Only a run of its own can tell which trace hangs.
            traces.forEach(trace -> new Round(spec, List.of(trace), length).run(context));
        } else if (result.status() == Status.TIMEOUT_ERROR) {
            report(
                    context,
                    traces.get(0),
                    0,
                    Optional.of(new Violation(
                            Rule.RUN_NO_HANG,
                            0,
                            new Breach.Sampled("every thread finishes", "one did not, under jcstress"))));
        } else {
            IntStream.range(0, traces.size()).forEach(number -> grade(context, number, result));
        }
    }

    private void grade(BatchContext context, int number, TestResult result) {
        List<String> outcomes = result.getStateKeys().stream()
                .filter(outcome -> outcome.startsWith(number + "\t")
                        && !outcome.endsWith("\t" + Sample.UNDECIDED)
                        && !outcome.endsWith("\t" + Sample.APART))
                .toList();
        long samples = outcomes.stream().mapToLong(result::getCount).sum();
        if (result.status() != Status.NORMAL || samples == 0) {
            throw new ToolException(
                    "jcstress took no sample in which the threads ran at once; it needs idle processors: "
                            + result.status() + " "
                            + result.getMessages().stream().limit(5).toList());
        }
        report(
                context,
                traces.get(number),
                samples,
                outcomes.stream()
                        .filter(outcome -> !outcome.equals(number + "\t" + Sample.PASSED))
                        .max(Comparator.comparing(result::getCount))
                        .map(outcome -> {
                            String[] parts = outcome.split("\t", 4);
                            return new Violation(
                                    Rule.RACE_LINEARIZABLE,
                                    0,
                                    new Breach.Sampled(
                                            parts[2],
                                            parts[3] + " (" + parts[1] + "), in " + result.getCount(outcome) + " of "
                                                    + samples + " samples under jcstress"));
                        }));
    }

    private static void report(BatchContext context, Trace trace, long samples, Optional<Violation> violation) {
        violation.ifPresent(found -> {
            context.coverage().add(Count.FAILED, 1);
            context.report(
                    new Failure(trace, found, List.of(), Exploration.of(samples).foundBy(Finder.JCSTRESS)));
        });
        context.coverage().add(Count.SCENARIOS, 1);
        context.coverage().add(Count.INTERLEAVINGS, samples);
        context.coverage().add(Count.STRESSED, 1);
        context.coverage().add(Count.STRESS_RUNS, samples);
        context.coverage().tested(Rule.RACE_LINEARIZABLE);
    }
}
