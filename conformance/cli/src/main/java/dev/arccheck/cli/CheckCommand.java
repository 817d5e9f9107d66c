package dev.arccheck.cli;

import dev.arccheck.kit.check.Check;
import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Result;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.report.FailureText;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Words;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Search for traces on which a target breaks a rule.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TARGET")
    String target = "";

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "arc, objc4 or layout. The default is what the target claims.")
    @Nullable
    Level level;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "ENGINE",
            description = "sequential, exhaustive, concurrent or stress. The default is the first three.")
    @Nullable
    Set<Engine> only;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The same seed gives the same run. The default is ${DEFAULT-VALUE}.")
    long seed = Options.DEFAULT_SEED;

    @Option(names = "--time", paramLabel = "TIME", description = "Search for this long, as in 90s, 10m or 1h.")
    @Nullable
    Duration time;

    @Option(names = "--fail-fast", description = "Stop at the first failure.")
    boolean failFast;

    @Override
    public Integer call() {
        Options options = new Options(
                level, only == null ? Engine.DEFAULT : only, seed, time, failFast, Shard.WHOLE, List.of(), Set.of());
        Result result = Check.run(Targets.resolve(target), options, Check.sources());
        result.failures()
                .forEach(failure -> System.out.println(
                        FailureText.of(failure, failure.trace().toString())));
        for (Coverage.Count count : Coverage.Count.values()) {
            System.out.print(Words.of(count) + " " + result.coverage().of(count) + "; ");
        }
        System.out.println();
        for (Boundary boundary : Boundary.values()) {
            System.out.print(boundary + " " + result.coverage().of(boundary) + "; ");
        }
        System.out.println();
        result.searches().forEach(System.out::println);
        result.problems().forEach(System.out::println);
        System.out.println(result.status() + " in " + result.elapsed().toMillis() + " ms");
        return result.status().exitCode();
    }
}
