package dev.arccheck.cli;

import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.worker.TraceWorker;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "shrink",
        description = "Print the smallest trace found that breaks the same rule as a given one.",
        footer = "  arccheck shrink my-runtime.jar long.trace > short.trace")
final class ShrinkCommand implements Callable<Integer> {
    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(index = "1", paramLabel = "FILE", description = "A trace that fails on the target.")
    Path path = Path.of("");

    @Override
    public Integer call() {
        TargetSpec spec = target.spec();
        TraceFile file = TraceFile.read(path);
        try (TraceWorker worker = new TraceWorker(spec, target.level)) {
            Failure failure = ReplayCommand.requireFailure(worker, file, spec, terminal);
            Failure shrunk = worker.repeat(worker.shrink(failure)).orElse(failure);
            terminal.print(shrunk.trace().toString());
            terminal.note("Shrunk from " + Text.count(file.trace().size(), "step") + " to "
                    + shrunk.trace().size() + "; it breaks " + shrunk.rule());
            return ExitCode.OK;
        }
    }
}
