package dev.arccheck.cli;

import dev.arccheck.kit.check.Examiner;
import dev.arccheck.kit.check.Result.Status;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.report.FailureText;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.spec.Level;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "replay", description = "Run traces on a target and judge them.")
final class ReplayCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TARGET")
    String target = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE")
    List<Path> files = List.of();

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "arc, objc4 or layout. The default is what the target claims.")
    @Nullable
    Level level;

    @Override
    public Integer call() {
        TargetSpec spec = Targets.resolve(target);
        List<TraceFile> traces = files.stream().map(TraceFile::read).toList();
        Set<Status> statuses = EnumSet.noneOf(Status.class);
        try (Examiner examiner = new Examiner(spec, level)) {
            traces.forEach(file -> statuses.add(report(file, examiner.judge(file.trace(), Effort.DEEP))));
        }
        return (statuses.contains(Status.BROKEN) ? Status.BROKEN : Collections.max(statuses)).exitCode();
    }

    static Status report(TraceFile file, Verdict verdict) {
        if (verdict instanceof Failure failure) {
            System.out.println(file.path() + ": " + FailureText.of(failure, file.text()));
            return Status.BROKEN;
        } else if (verdict instanceof Verdict.Unsupported unsupported) {
            System.out.println(file.path() + ": unsupported; it needs " + unsupported.missing());
            return Status.INCONCLUSIVE;
        } else if (verdict instanceof Verdict.Inconclusive inconclusive) {
            System.out.println(file.path() + ": inconclusive; " + inconclusive.reason());
            return Status.INCONCLUSIVE;
        }
        System.out.println(file.path() + ": passed");
        return Status.CONFORMS;
    }
}
