package dev.arccheck.cli;

import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.cli.output.Report;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Listener;
import dev.arccheck.kit.internal.runner.Result;
import java.util.List;

/** Follows one check, and reports on it once: when it ends, or when the process is told to. */
final class CheckRun implements Listener {
    private final TargetOptions target;
    private final Baseline baseline;
    private final OutputFolder folder;
    private final Terminal terminal;
    private ProgressDisplay progress = ProgressDisplay.NONE;
    private int failures;
    private int percent;
    private Coverage covered = new Coverage();
    private boolean reported;
    private int exitCode = Result.Status.INCONCLUSIVE.exitCode();

    CheckRun(TargetOptions target, Baseline baseline, OutputFolder folder, Terminal terminal) {
        this.target = target;
        this.baseline = baseline;
        this.folder = folder;
        this.terminal = terminal;
    }

    /** Returns the exit code. */
    int run(Check check, List<Source> sources) {
        progress = ProgressDisplay.on(terminal);
        Exit.onSignal(() -> Main.guarded(terminal::note, () -> report(check.interrupt())));
        try {
            return report(check.run(sources));
        } finally {
            closeProgress();
            Exit.onSignal(null);
        }
    }

    private synchronized int report(Result result) {
        if (!reported) {
            reported = true;
            closeProgress();
            Report report = new Report(
                    result, EntryStatus.in(baseline, result), failure -> target.replay(folder.path(failure)));
            try {
                folder.write(report);
            } finally {
                terminal.print(report.text());
            }
            result.unrepeatable()
                    .forEach(failure ->
                            terminal.note("An unrepeatable trace is kept in " + folder.unrepeatable(failure)));
            terminal.note("Reports are in " + folder.root());
            exitCode = result.status().exitCode();
        }
        return exitCode;
    }

    private synchronized void closeProgress() {
        progress.close();
        progress = ProgressDisplay.NONE;
    }

    @Override
    public synchronized void found(Failure failure) {
        failures++;
        if (!reported) {
            folder.save(failure);
        }
    }

    @Override
    public synchronized void progressed(Engine engine, double done, Coverage soFar) {
        percent = (int) (100 * done);
        covered = soFar;
        progress.show(engine.toString(), percent, covered, failures);
    }

    @Override
    public synchronized void shrinking(Failure failure) {
        progress.show("shrinking", percent, covered, failures);
    }
}
