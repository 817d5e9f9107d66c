package dev.arccheck.cli;

import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.cli.output.OwnFile;
import dev.arccheck.cli.output.ReportJson;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "baseline",
        description = "Add the failures of a finished check to a baseline, as known ones.",
        footer = {
            "  arccheck baseline known.txt --reason 'to be mended in 1.4'",
            "  arccheck baseline known.txt --from shard-1 --from shard-2"
        })
final class BaselineCommand implements Callable<Integer> {
    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(paramLabel = "FILE", description = "The baseline. What it already holds is kept.")
    Path path = Path.of("");

    @Option(
            names = "--from",
            paramLabel = "DIR",
            defaultValue = OutputFolder.DEFAULT,
            description = "A check's output folder, or its report.json. The default is ${DEFAULT-VALUE}.")
    List<Path> runs = List.of();

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why the new entries are put up with.")
    String reason = "";

    @Override
    public Integer call() {
        List<Baseline.Entry> entries = new ArrayList<>();
        StringBuilder text = new StringBuilder(Baseline.HEADER);
        if (Files.exists(path)) {
            // People add reasons and comments, so the text is extended and not printed afresh.
            text = Input.read(path, old -> {
                entries.addAll(Baseline.parse(old).entries());
                return new StringBuilder(old.endsWith("\n") ? old : old + "\n");
            });
        }
        int before = entries.size();
        String lineEnd = text.indexOf("\r\n") >= 0 ? "\r\n" : "\n";
        for (Path run : runs) {
            Path report = Files.isRegularFile(run) ? run : run.resolve(ReportJson.NAME);
            for (ReportJson.Reported failure : Input.read(report, json -> ReportJson.failures(json, reason))) {
                if (entries.stream().noneMatch(entry -> lists(entry, failure))) {
                    entries.add(failure.entry());
                    text.append(failure.entry().text().replace("\n", lineEnd));
                }
            }
        }
        if (entries.size() > before || !Files.exists(path)) {
            // Whatever is there has just been read as a baseline.
            new OwnFile(path, old -> true).write(text.toString());
        }
        terminal.print(Text.line(path + " lists " + Text.count(entries.size(), "known failure") + ", "
                        + (entries.size() - before) + " of them new")
                + "\n");
        return ExitCode.OK;
    }

    /** A failure that has an entry's id, but came sooner than the entry's trace, needs an entry of its own. */
    private static boolean lists(Baseline.Entry entry, ReportJson.Reported failure) {
        return entry.id().equals(failure.entry().id())
                && (failure.known()
                        || entry.trace()
                                .withSchedule(null)
                                .equals(failure.entry().trace().withSchedule(null)));
    }
}
