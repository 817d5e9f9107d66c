package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that commit d267b22 wrote, for a planted defect and for Debian's ObjFW. They are never to be regenerated. */
class ReleasedFilesTest {
    static final Path FILES = Path.of("src/test/resources/released/d267b22");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"borrow, 1", "objfw, 9"})
    void reportsBaselinesAndTracesOpenWhole(String name, int failures) throws IOException {
        Baseline baseline = Baseline.parse(Files.readString(FILES.resolve(name + ".txt")));
        Path again = folder.resolve("known.txt");

        Run.of(
                        "baseline",
                        again,
                        "--from",
                        FILES.resolve(name),
                        "--reason",
                        baseline.entries().get(0).reason())
                .exits(0);

        assertThat(baseline.listed()).hasSize(failures);
        assertThat(again).hasSameTextualContentAs(FILES.resolve(name + ".txt"));
        for (Baseline.Entry entry : baseline.entries()) {
            assertThat(TraceFile.read(FILES.resolve(name + "/failures/" + entry.id() + ".trace"))
                            .trace())
                    .isEqualTo(entry.trace());
        }
    }

    @Test
    void anOutputFolderAndItsBaselineServeALaterRun() throws IOException {
        Path out = folder.resolve("out");
        try (Stream<Path> files = Files.walk(FILES.resolve("borrow"))) {
            for (Path file : files.toList()) {
                Files.copy(file, out.resolve(FILES.resolve("borrow").relativize(file)));
            }
        }

        Run run = Run.of(
                "check",
                Run.DEFECT,
                "--only",
                "exhaustive",
                "--shard",
                "1/99",
                "--out",
                out,
                "--baseline",
                FILES.resolve("borrow.txt"));

        assertThat(run.exits(0).out()).contains("count.borrow-1d5b9f89 still fails (bug #12)");
    }

    @Test
    void aBaselineOpensThoughOneOfItsTracesIsNoLongerDefined() {
        Trace trace = TraceParser.parse(
                "alloc b; alloc a uninitialized; onInitialize a { storeStrong v b }; storeStrong v a");
        String id = new Failure(
                        trace,
                        new Violation(Rule.RUN_NO_CRASH, 0, new Breach.WrongResult("", "")),
                        List.of(),
                        Exploration.of(1))
                .id();

        Baseline baseline = Baseline.parse(Baseline.HEADER + new Baseline.Entry(id, "", trace).text());

        assertThat(baseline.entries()).hasSize(1);
        assertThat(baseline.listed()).isEmpty();
    }
}
