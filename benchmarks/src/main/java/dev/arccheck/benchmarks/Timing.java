package dev.arccheck.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Something to time, in a process of its own. */
sealed interface Timing {
    /**
     * One run's result.
     *
     * @param nanos for an operation, as one thread sees it
     * @param garbage bytes allocated on the Java heap for an operation
     */
    record Sample(double nanos, double garbage) {}

    Sample run() throws IOException, InterruptedException, RunnerException;

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** A JMH benchmark, named as {@code Class.method}. */
    record Jmh(String benchmark, int threads, Map<String, String> parameters) implements Timing {
        @Override
        public Sample run() throws RunnerException {
            ChainedOptionsBuilder options = new OptionsBuilder()
                    .include(Pattern.quote("." + benchmark) + "$")
                    .threads(threads)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    // Netty looks for a logger, and would say so in each fork.
                    .jvmArgsAppend("-Dslf4j.internal.verbosity=ERROR")
                    .warmupIterations(4)
                    .warmupTime(TimeValue.milliseconds(150))
                    .measurementIterations(5)
                    .measurementTime(TimeValue.milliseconds(100))
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT);
            parameters.forEach(options::param);
            RunResult result = new Runner(options.build()).runSingle();
            return new Sample(
                    result.getPrimaryResult().getStatistics().getPercentile(50),
                    Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        }
    }

    /** An operation of the C program that times ObjFW. */
    record ObjFw(String program, String operation) implements Timing {
        @Override
        public Sample run() throws IOException, InterruptedException {
            Process process = new ProcessBuilder(program, operation)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(program + " " + operation + " failed");
            }
            return new Sample(Double.parseDouble(output), 0);
        }
    }
}
