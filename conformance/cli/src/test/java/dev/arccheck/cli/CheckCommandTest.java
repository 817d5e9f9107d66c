package dev.arccheck.cli;

import static dev.arccheck.cli.Run.BORROW;
import static dev.arccheck.cli.Run.DEFECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs, on the reference and on a planted defect. */
class CheckCommandTest {
    private static final String ID = "count.borrow-1d5b9f89";

    @TempDir
    Path folder;

    private Path out() {
        return folder.resolve("out");
    }

    private Run briefCheck(String target, Object... more) {
        return Run.of(Stream.of(List.of("check", target, "--out", out()), Run.BRIEFLY, List.of(more))
                .flatMap(List::stream)
                .toArray());
    }

    /** A check whose only work is a search too near a fresh heap to reach a borrow. */
    private Run shallowSearch(String target, Object... more) {
        return Run.of(Stream.concat(
                        Stream.of("check", target, "--only", "exhaustive", "--shard", "1/99", "--out", out()),
                        Stream.of(more))
                .toArray());
    }

    private JsonObject report() throws IOException {
        return JsonParser.parseString(Files.readString(out().resolve("report.json")))
                .getAsJsonObject();
    }

    @Test
    void aFailureIsFoundThenKnownThenMended() throws IOException {
        Path saved = out().resolve("failures/" + ID + ".trace");
        assertThat(Run.of("check", DEFECT, "--fail-fast", "--only", "sequential", "--out", out())
                        .exits(1)
                        .out())
                .contains("FAILED count.borrow:", "  >   3  release a x129\n", "extra_rc 127", "extra_rc 126")
                .contains("  replay    arccheck replay " + DEFECT);
        assertThat(saved).content().startsWith(BORROW);
        assertThat(report().get("status").getAsString()).isEqualTo("broken");
        assertThat(out().resolve("junit.xml")).content().contains("failures=\"1\"");
        assertThat(out().resolve("report.html")).content().contains("borrow: 128 taken back");

        // This search could not find it, so it comes from the saved trace.
        assertThat(shallowSearch(DEFECT, "--fail-fast").exits(1).out()).contains("FAILED count.borrow:");
        assertThat(report().get("stoppedEarly").getAsBoolean()).isTrue();
        assertThat(report().get("enginesRun")).hasToString("[]");
        assertThat(report().get("enginesNotReached")).hasToString("[\"exhaustive\"]");
        assertThat(out().resolve("junit.xml"))
                .content()
                .contains("the run stopped at its first failure", "exhaustive engine");

        Path baseline = folder.resolve("known.txt");
        Run.of("baseline", baseline, "--from", out(), "--reason", "bug #12").exits(0);
        assertThat(briefCheck(DEFECT, "--baseline", baseline, "--fail-fast")
                        .exits(0)
                        .out())
                .contains(ID + " still fails (bug #12)", "but for 1 known failure")
                .doesNotContain("FAILED");

        assertThat(shallowSearch("reference", "--baseline", baseline).exits(0).out())
                .contains(ID + " no longer fails", "transitions", "complete", "not exercised", "PASSED: reference")
                .containsPattern("traces +[1-9][0-9,]* passed, [1-9][0-9,]* steps");
        assertThat(report().get("steps").getAsLong()).isPositive();
        assertThat(report().get("scenarios").getAsLong()).isZero();
        assertThat(out().resolve("failures")).isEmptyDirectory();
        assertThat(out().resolve("earlier/" + ID + ".trace")).content().startsWith(BORROW);
    }

    @Test
    void aNewFailureUnderAKnownRuleFailsTheRunAndJoinsTheBaseline() throws IOException {
        String old = "arccheck baseline 1\r\n# ours\r\nfailure count.borrow-00000000\r\nalloc a\r\n";
        Path baseline = Files.writeString(folder.resolve("known.txt"), old);
        Path mine = Files.writeString(
                Files.createDirectories(out().resolve("failures")).resolve("mine.trace"), BORROW);
        briefCheck(DEFECT, "--baseline", baseline, "--fail-fast").exits(1);
        assertThat(mine).hasContent(BORROW);

        Run.of("baseline", baseline, "--from", out(), "--from", out()).exits(0);
        assertThat(baseline).content().startsWith(old).containsOnlyOnce(ID).doesNotContainPattern("[^\r]\n");
    }

    @Test
    void aKnownFailureReachedThroughAnotherCallPassesAndIsNamed() throws IOException {
        String known = "weak.nil-after-dealloc-e6ccaccb";
        String trace = "alloc a raw; initWeak w a; onDealloc a { loadWeakRetained w }; release a";
        Path baseline =
                Files.writeString(folder.resolve("known.txt"), "arccheck baseline 1\nfailure " + known + "\n" + trace);
        Files.writeString(
                Files.createDirectories(out().resolve("failures")).resolve("mine.trace"),
                trace.replace("loadWeakRetained", "copyWeak x"));

        assertThat(briefCheck("defect:raw-try-retain-revives", "--baseline", baseline)
                        .exits(0)
                        .out())
                .containsPattern("run.no-crash-\\w+ is not listed, but shows " + known);
        assertThat(out().resolve("report.html"))
                .content()
                .containsPattern("(?s)id=\"cause-1\".*id=\"" + known + "\".*id=\"run.no-crash-")
                .doesNotContain("cause-2");
    }

    @Test
    void aShardWithNoWorkIsNoPass() {
        assertThat(Run.of("check", "reference", "--only", "exhaustive", "--shard", "99/99", "--out", out())
                        .exits(3)
                        .out())
                .contains("nothing was checked", "INCONCLUSIVE");
        assertThat(out().resolve("junit.xml")).content().contains("errors=\"1\"");
    }

    @Test
    void anotherProgramsReportStopsTheRunBeforeItStarts() throws IOException {
        Path theirs = Files.writeString(Files.createDirectories(out()).resolve("junit.xml"), "<testsuite/>");
        briefCheck("reference").isRefusal("junit.xml: arccheck did not write this");
        assertThat(theirs).hasContent("<testsuite/>");
        assertThat(out().toFile().list()).containsExactly("junit.xml");
    }

    @Test
    void aRefusedRunLeavesNoEarlierVerdict() throws IOException {
        briefCheck("reference").exits(0);
        String passed = Files.readString(out().resolve("report.json"));

        for (List<?> refused : List.of(
                List.of("gone.jar"),
                List.of("reference", "--seed", "many"),
                List.of("reference", "--sed"),
                List.of())) {
            Files.writeString(out().resolve("report.json"), passed);
            Run.of(Stream.of(List.of("check"), refused, List.of("--out", out()))
                            .flatMap(List::stream)
                            .toArray())
                    .exits(2);

            assertThat(out()).isDirectoryNotContaining("glob:**.{json,xml,html}");
            assertThat(out().resolve("earlier/report.json.old")).hasContent(passed);
        }
    }

    @Test
    void aReplayedRaceSaysWhatWasExplored() throws IOException {
        Path race = Files.writeString(
                folder.resolve("race.trace"), "alloc a; parallel { thread { retain a }; thread { retain nil } }");

        assertThat(Run.of("replay", "reference", race, "--time", "10m").exits(0).out())
                .containsPattern("explored  the \\d+ schedules of a default check, and \\d+ more\n");
    }

    @Test
    void replayGivesEachFileItsVerdict() throws IOException {
        Path borrow = Files.writeString(folder.resolve("borrow.trace"), "# mine\n" + BORROW);
        Path counted = Files.writeString(folder.resolve("counted.trace"), "requires objc4\nalloc a\n");
        assertThat(Run.of("replay", DEFECT, counted, borrow).exits(1).out())
                .contains("PASSED " + counted, "  >   4  release a x129\n");
        assertThat(Run.of("replay", "reference", "--level", "arc", borrow, counted)
                        .exits(3)
                        .out())
                .contains("PASSED " + borrow, "INCONCLUSIVE " + counted, "needs objc4");
    }

    @Test
    void shrinkPrintsOnlyTheTrace() throws IOException {
        Path trace = Files.writeString(
                folder.resolve("long.trace"), "alloc x\nalloc y\ninitWeak w x\nretain y x900\nrelease y x700\n");
        assertThat(Run.of("shrink", DEFECT, trace).exits(0).out()).isEqualTo(BORROW);
        Run.of("shrink", "reference", trace).isRefusal("there is nothing to shrink");
    }
}
