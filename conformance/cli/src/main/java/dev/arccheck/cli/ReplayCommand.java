package dev.arccheck.cli;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.runner.Result.Status;
import dev.arccheck.kit.internal.worker.Replayed;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.natives.NativeTargets;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.stress.Stress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Run traces on a target and judge them.",
        footer = "  arccheck replay my-runtime.jar arccheck-out/failures/*.trace")
final class ReplayCommand implements Callable<Integer> {
    private static final int SECONDS_BETWEEN_NOTES = 5;

    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "A trace.")
    List<Path> files = List.of();

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "Search each race's schedules for this long, as in 90s or 10m. The default is at most 20s.")
    @Nullable
    Duration time;

    @Option(
            names = "--stress",
            description = "Run each race on real threads under jcstress, in place of chosen schedules.")
    boolean stress;

    @Option(
            names = "--debug",
            description = "Stop each failing run of a library or an adapter under gdb, at its failing call.")
    boolean debug;

    @Override
    public Integer call() {
        TargetSpec spec = target.spec();
        if (debug && NativeTargets.libraries(spec).isEmpty()) {
            throw new SetupException(
                    "--debug is for a shared library or an adapter. For a JVM runtime, debug the regression test that docs/jvm.md shows");
        }
        List<TraceFile> traces = files.stream().map(TraceFile::read).toList();
        Set<Status> statuses = EnumSet.noneOf(Status.class);
        try (TraceWorker worker = new TraceWorker(spec, target.level)) {
            for (TraceFile file : traces) {
                if (stress && file.trace().isConcurrent()) {
                    statuses.add(stress(spec, file));
                    continue;
                }
                Replayed replayed = replay(worker, file, time, terminal);
                statuses.add(report(file, replayed));
                if (replayed.verdict() instanceof Verdict.Passed
                        && file.trace().isConcurrent()
                        && !worker.target().has(Capability.MEMORY_ORDER)) {
                    terminal.print("  unchecked the memory orders, which this target does not show\n");
                }
                if (debug && replayed.verdict() instanceof Failure failure) {
                    NativeTargets.debug(spec, worker.target(), failure);
                }
            }
        }
        return (statuses.contains(Status.BROKEN) ? Status.BROKEN : Collections.max(statuses)).exitCode();
    }

    /** A failure counts only if it shows again on a fresh worker. */
    private static Replayed replay(TraceWorker worker, TraceFile file, @Nullable Duration time, Terminal terminal) {
        Instant start = Instant.now();
        long limit = requireNonNullElse(time, TraceWorker.FOR_A_REPLAY).toSeconds();
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        Replayed replayed;
        try {
            if (file.trace().isConcurrent()) {
                Runnable progress = () -> terminal.note(file.path() + ": trying schedules, "
                        + Duration.between(start, Instant.now()).toSeconds() + " s of at most " + limit);
                Future<?> unused = clock.scheduleAtFixedRate(
                        progress, SECONDS_BETWEEN_NOTES, SECONDS_BETWEEN_NOTES, TimeUnit.SECONDS);
            }
            replayed = worker.replay(file.trace(), time);
        } finally {
            clock.shutdownNow();
        }
        if (replayed.verdict() instanceof Failure failure) {
            Verdict again = worker.repeat(failure)
                    .map(Verdict.class::cast)
                    .orElseGet(() -> new Verdict.Inconclusive("unrepeatable: it broke " + failure.rule() + " ("
                            + failure.violation().actual() + "), but not when it was run again"));
            return new Replayed(again, 0, 0, false);
        }
        return replayed;
    }

    /** For a command that has nothing to do with a trace that passes. */
    static Failure requireFailure(TraceWorker worker, TraceFile file, TargetSpec spec, Terminal terminal) {
        Verdict verdict = replay(worker, file, null, terminal).verdict();
        if (verdict instanceof Failure failure) {
            return failure;
        }
        throw doubt(verdict)
                .<RuntimeException>map(reason -> new ToolException(file.path() + ": " + reason))
                .orElseGet(() -> new SetupException(
                        file.path() + ": passes on " + spec.label() + ", so there is nothing to shrink or export"));
    }

    private Status stress(TargetSpec spec, TraceFile file) {
        Result result = Check.run(
                spec,
                Options.defaults().at(target.level).only(Engine.STRESS).lasting(time),
                List.of(new Stress(unused -> List.of(file.trace()))));
        Verdict verdict = Stream.<Stream<? extends Verdict>>of(
                        result.failures().stream(),
                        result.unsupported().values().stream().map(Verdict.Unsupported::new),
                        result.problems().stream().map(Verdict.Inconclusive::new))
                .<Verdict>flatMap(verdicts -> verdicts)
                .findFirst()
                .orElse(new Verdict.Passed());
        Status status = report(file, new Replayed(verdict, 0, 0, false));
        if (status == Status.CONFORMS) {
            terminal.print("  explored  " + Text.count(result.coverage().of(Coverage.Count.INTERLEAVINGS), "sample")
                    + " on real threads\n");
        }
        return status;
    }

    private Status report(TraceFile file, Replayed replayed) {
        String name = Text.line(file.path().toString());
        if (replayed.verdict() instanceof Failure failure) {
            terminal.print(FailureText.of(failure, file.text()) + "  replay    " + target.replay(file.path())
                    + (stress ? " --stress" : "") + "\n\n");
            return Status.BROKEN;
        }
        Optional<String> doubt = doubt(replayed.verdict());
        terminal.print(
                doubt.map(reason -> "INCONCLUSIVE " + name + ": " + reason).orElse("PASSED " + name) + "\n");
        if (replayed.quick() > 0) {
            terminal.print("  explored  " + explored(replayed) + "\n");
        }
        return doubt.isPresent() ? Status.INCONCLUSIVE : Status.CONFORMS;
    }

    private static String explored(Replayed replayed) {
        String schedules = Text.count(replayed.quick(), "schedule");
        return (replayed.verdict() instanceof Verdict.Passed
                        ? "the " + schedules + " of a default check, and " + Text.number(replayed.deeper()) + " more"
                        : schedules)
                + (replayed.outOfTime() ? ", until the time was up; --time gives it longer" : "");
    }

    /** Why a trace neither passed nor failed, if so. */
    private static Optional<String> doubt(Verdict verdict) {
        if (verdict instanceof Verdict.Unsupported unsupported) {
            return Optional.of("unsupported, because the trace needs " + unsupported.missing());
        }
        return verdict instanceof Verdict.Inconclusive inconclusive
                ? Optional.of(Text.line(inconclusive.reason()))
                : Optional.empty();
    }
}
