package dev.arccheck.cli;

import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Earlier;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.stress.Stress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Search for traces on which a target breaks a rule.",
        footer = {
            "  arccheck check defect:borrow-loses-count-x86_64 --fail-fast",
            "  arccheck check build/libobjfw.so.1 --baseline known.txt",
            "  arccheck check 'exec:python3 runner.py' --only sequential",
            "  arccheck check my-runtime.jar --time 1h30m --seed 7 --shard 2/4"
        })
final class CheckCommand implements Callable<Integer> {
    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    Terminal terminal = new Terminal();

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

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "Search for this long, as in 90s, 10m or 1h30m. The default is a fixed amount of work.")
    @Nullable
    Duration time;

    @Option(names = "--fail-fast", description = "Stop at the first failure that is not in the baseline.")
    boolean failFast;

    @Option(names = "--shard", paramLabel = "I/N", description = "Do only part I of N of the work.")
    Shard shard = Shard.WHOLE;

    @Option(names = "--baseline", paramLabel = "FILE", description = "Known failures, which do not fail the run.")
    @Nullable
    Path baselineFile;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where reports and failing traces go. The default is ${DEFAULT-VALUE}.")
    Path out = Path.of(OutputFolder.DEFAULT);

    @Override
    public Integer call() {
        // First of all, so that whatever stops this run, the last run's verdict does not stand in for its own.
        try (OutputFolder folder = OutputFolder.open(out, target.typed)) {
            TargetSpec spec = target.spec();
            Baseline baseline = baselineFile == null ? Baseline.NONE : Input.read(baselineFile, Baseline::parse);
            folder.claim();
            Options options =
                    new Options(target.level, only == null ? Engine.DEFAULT : only, seed, time, failFast, shard);
            Earlier earlier = new Earlier(baseline.listed(), first(baseline, folder));
            CheckRun run = new CheckRun(target, baseline, folder, terminal);
            try (Check check = new Check(spec, options, earlier, run)) {
                return run.run(check, sources());
            }
        }
    }

    /** For a command line that could be read only in part. */
    void setAsideReports() {
        OutputFolder.open(out, target.typed).close();
    }

    private static List<Source> sources() {
        return Stream.concat(Check.sources().stream(), Stream.of(new Stress())).toList();
    }

    private List<Trace> first(Baseline baseline, OutputFolder folder) {
        Set<Trace> traces = new LinkedHashSet<>();
        baseline.listed().forEach(entry -> traces.add(entry.trace()));
        for (Path saved : folder.saved()) {
            try {
                traces.add(TraceFile.read(saved).trace());
            } catch (SetupException e) {
                terminal.note("not replayed: " + e.getMessage());
            }
        }
        if (!traces.isEmpty()) {
            terminal.note("Replaying " + Text.count(traces.size(), "saved trace") + " first");
        }
        baseline.listed().forEach(entry -> traces.remove(entry.trace()));
        return List.copyOf(traces);
    }
}
