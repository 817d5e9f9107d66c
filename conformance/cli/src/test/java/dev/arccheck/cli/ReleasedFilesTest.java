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
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that each released commit wrote, for a planted defect, for Debian's ObjFW and for {@link example.Overtaken}. They are never to be regenerated. */
class ReleasedFilesTest {
    private static final Path RELEASED = Path.of("src/test/resources/released");
    static final Path FILES = RELEASED.resolve("d267b22");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "d267b22/borrow, 1, 0",
        "d267b22/objfw, 9, 4",
        "ed5cad5/borrow, 1, 0",
        "ed5cad5/objfw, 16, 5",
        "ed5cad5/overtaken, 1, 1"
    })
    void reportsBaselinesAndTracesOpenWhole(String name, int failures, int schedules) throws IOException {
        Baseline baseline = Baseline.parse(Files.readString(RELEASED.resolve(name + ".txt")));
        Path again = folder.resolve("known.txt");

        Run.of(
                        "baseline",
                        again,
                        "--from",
                        RELEASED.resolve(name),
                        "--reason",
                        baseline.entries().get(0).reason())
                .exits(0);

        assertThat(baseline.listed()).hasSize(failures);
        assertThat(baseline.listed())
                .filteredOn(entry -> !entry.trace().equals(entry.trace().withSchedule(null)))
                .hasSize(schedules);
        assertThat(again).hasSameTextualContentAs(RELEASED.resolve(name + ".txt"));
        for (Baseline.Entry entry : baseline.entries()) {
            assertThat(TraceFile.read(RELEASED.resolve(name + "/failures/" + entry.id() + ".trace"))
                            .trace())
                    .isEqualTo(entry.trace());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"d267b22", "ed5cad5"})
    void anOutputFolderAndItsBaselineServeALaterRun(String commit) throws IOException {
        assertThat(checkAgain(Run.DEFECT, commit + "/borrow").exits(0).out())
                .contains("count.borrow-1d5b9f89 still fails (bug #12)");
    }

    @Test
    void aRaceSavedOnTheJvmStillFails() throws IOException {
        String classPath = "target/test-classes" + File.pathSeparator + "src/test/resources/overtaken";

        assertThat(checkAgain(classPath, "ed5cad5/overtaken").exits(0).out())
                .contains("life.not-early-7d85fa53 still fails (bug #13)");
    }

    @ParameterizedTest
    @CsvSource({"d267b22, 79226e5e", "ed5cad5, 6768239f"})
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_OBJFW",
            matches = ".+",
            disabledReason = "set ARCCHECK_OBJFW to the folder that .ci/objfw fills")
    void aScheduleSavedByTheDriverIsTriedFirst(String commit, String hash) {
        Path library = Path.of(System.getenv("ARCCHECK_OBJFW"), "trixie", "libobjfw.so.1");
        Path race = RELEASED.resolve(commit + "/objfw/failures/memory.no-use-after-free-" + hash + ".trace");

        // A search of this race from the start would first come to a schedule that breaks another rule.
        assertThat(Run.of("replay", library, race).exits(1).out()).contains("FAILED memory.no-use-after-free");
    }

    /** A short check in a copy of a released output folder, with the baseline that was made from it. */
    private Run checkAgain(String target, String name) throws IOException {
        Path saved = RELEASED.resolve(name);
        Path out = folder.resolve("out");
        try (Stream<Path> files = Files.walk(saved)) {
            for (Path file : files.toList()) {
                Files.copy(file, out.resolve(saved.relativize(file)));
            }
        }
        return Run.of(Stream.concat(
                        Stream.of("check", target, "--out", out, "--baseline", saved + ".txt"), Run.BRIEFLY.stream())
                .toArray());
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
