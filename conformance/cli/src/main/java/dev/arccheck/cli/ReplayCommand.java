package dev.arccheck.cli;

import dev.arccheck.kit.check.Examiner;
import dev.arccheck.kit.check.Result.Status;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.report.FailureText;
import dev.arccheck.kit.report.Text;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.TargetSpec;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Run traces on a target and judge them.",
        footer = "  arccheck replay my-runtime.jar arccheck-out/failures/*.trace")
final class ReplayCommand implements Callable<Integer> {
    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "A trace.")
    List<Path> files = List.of();

    @Override
    public Integer call() {
        TargetSpec spec = target.spec();
        List<TraceFile> traces = files.stream().map(TraceFile::read).toList();
        Set<Status> statuses = EnumSet.noneOf(Status.class);
        try (Examiner examiner = new Examiner(spec, target.level)) {
            traces.forEach(file -> statuses.add(report(file, examiner.judge(file.trace(), Effort.DEEP))));
        }
        return (statuses.contains(Status.BROKEN) ? Status.BROKEN : Collections.max(statuses)).exitCode();
    }

    private Status report(TraceFile file, Verdict verdict) {
        String name = Text.line(file.path().toString());
        if (verdict instanceof Failure failure) {
            terminal.print(FailureText.of(failure, file.text()) + "  replay    " + target.replay(file.path()) + "\n\n");
            return Status.BROKEN;
        }
        Optional<String> doubt = doubt(verdict);
        terminal.print(
                doubt.map(reason -> "INCONCLUSIVE " + name + ": " + reason).orElse("PASSED " + name) + "\n");
        return doubt.isPresent() ? Status.INCONCLUSIVE : Status.CONFORMS;
    }

    /** Why a trace neither passed nor failed, if so. */
    static Optional<String> doubt(Verdict verdict) {
        if (verdict instanceof Verdict.Unsupported unsupported) {
            return Optional.of("unsupported, because the trace needs " + unsupported.missing());
        }
        return verdict instanceof Verdict.Inconclusive inconclusive
                ? Optional.of(Text.line(inconclusive.reason()))
                : Optional.empty();
    }
}
