package dev.arccheck.cli;

import dev.arccheck.kit.check.Examiner;
import dev.arccheck.kit.check.Result;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.spec.Level;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "shrink", description = "Print the smallest trace found that breaks the same rule as a given one.")
final class ShrinkCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TARGET")
    String target = "";

    @Parameters(index = "1", paramLabel = "FILE")
    Path path = Path.of("");

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "arc, objc4 or layout. The default is what the target claims.")
    @Nullable
    Level level;

    @Override
    public Integer call() {
        TargetSpec spec = Targets.resolve(target);
        TraceFile file = TraceFile.read(path);
        try (Examiner examiner = new Examiner(spec, level)) {
            Verdict verdict = examiner.judge(file.trace(), Effort.DEEP);
            if (!(verdict instanceof Failure failure)) {
                return ReplayCommand.report(file, verdict).exitCode();
            }
            System.out.print(examiner.shrink(failure, Effort.QUICK).trace());
            return Result.Status.BROKEN.exitCode();
        }
    }
}
