package dev.arccheck.cli;

import dev.arccheck.cli.html.Pages;
import dev.arccheck.cli.output.OwnFile;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.InvalidTraceException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Show what each step of a trace does to objc4's isa, side tables, weak tables and pools.",
        footer = {
            "  arccheck explain examples/tour/2-overflow-and-borrow.trace",
            "  arccheck explain examples/tour/1-fresh-object.trace --as 951.1:arm64e",
            "  arccheck explain examples/tour/4-dealloc-order.trace --html dealloc.html"
        })
final class ExplainCommand implements Callable<Integer> {
    private static final int MOST_FRAMES = 2_000;
    private static final int MOST_FRAMES_ON_A_PAGE = 500;

    @Mixin
    Terminal terminal = new Terminal();

    @Parameters(paramLabel = "FILE", description = "A trace.")
    Path path = Path.of("");

    @Option(
            names = "--as",
            paramLabel = "RELEASE:ARCH",
            description = "Which objc4, as in 951.1:arm64. The default is what the trace requires, or 779.1:x86_64.")
    @Nullable
    Profile profile;

    @Option(names = "--clean-up", description = "Go on through the steps that take the trace back to an empty heap.")
    boolean withCleanUp;

    @Option(names = "--html", paramLabel = "OUT", description = "Also draw it, as one self-contained page.")
    @Nullable
    Path html;

    @Override
    public Integer call() {
        TraceFile file = TraceFile.read(path);
        Walkthrough walkthrough = walk(file);
        if (html != null) {
            OwnFile.beginning(html, Pages.SIGNATURE)
                    .write(Pages.explanation(String.valueOf(path.getFileName()), file.text(), walkthrough));
        }
        terminal.print(walkthrough.text(file.text()));
        if (html != null) {
            terminal.note("Drawn in " + html);
        }
        return ExitCode.OK;
    }

    private Walkthrough walk(TraceFile file) {
        try {
            return Walkthrough.of(
                    file.trace(),
                    new ReferenceProvider(profile == null ? required(file) : profile),
                    withCleanUp,
                    html == null ? MOST_FRAMES : MOST_FRAMES_ON_A_PAGE);
        } catch (InvalidTraceException e) {
            throw new SetupException(e.in(path.toString()));
        }
    }

    private static Profile required(TraceFile file) {
        return Stream.concat(Stream.of(Profile.DEFAULT), Profile.all().stream())
                .filter(candidate -> file.trace().scope().admits(Claim.layout(candidate)))
                .findFirst()
                .orElseThrow(() -> new InvalidTraceException(
                        0,
                        "there is no objc4 that meets 'requires " + file.trace().scope() + "'"));
    }
}
