package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the reports say of a runtime in which two lines can never run. */
class CodeReachedTest {
    private static final Path CLASSES = Path.of("target", "test-classes");
    private static final Path ADAPTER = Path.of("src/test/resources/adapters/unreachable.c");

    @TempDir
    Path folder;

    @Test
    void onTheJvm() throws IOException {
        assertShowsJustThoseLines(
                CLASSES + File.pathSeparator + "src/test/resources/unreachable",
                Path.of("src/test/java/example/Unreachable.java"),
                "Unreachable$Counts.retain");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    void inC() throws IOException {
        assertShowsJustThoseLines(ADAPTER.toString(), ADAPTER, "retain");
    }

    private void assertShowsJustThoseLines(String target, Path source, String function) throws IOException {
        List<String> text = Files.readAllLines(source);
        List<Integer> planted = IntStream.rangeClosed(1, text.size())
                .filter(line -> text.get(line - 1).contains("// never"))
                .boxed()
                .toList();

        Run run = check(target, "1/16", folder);

        assertThat(run.out().lines().filter(line -> line.matches("never (run|entered).*")))
                .containsExactly("never run      " + source.getFileName() + ":" + planted.get(0) + "-" + planted.get(1)
                        + " in " + function);
        String lcov = Files.readString(folder.resolve("lcov.info"));
        assertThat(lcov).contains("SF:" + source.toAbsolutePath() + "\n");
        assertThat(matches("(?m)^DA:(\\d+),0$", lcov)).isEqualTo(planted);
        assertThat(matches("(?m)^BRDA:(\\d+),.*,0$", lcov)).containsExactly(planted.get(0) - 1);
        String page = Files.readString(folder.resolve("report.html"));
        assertThat(matches("class=\"never\" data-line=\"(\\d+)", page)).isEqualTo(planted);
        assertThat(matches("class=\"paused\" data-line=\"(\\d+)", page)).contains(planted.get(0) - 1);
        assertThat(page).contains("// never &lt;/li&gt;&lt;script&gt;").doesNotContain("</li><script>");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_LCOV",
            matches = "1",
            disabledReason = "set ARCCHECK_LCOV=1 to run lcov")
    void theUsualToolsMergeShardsAndASeedFixesEach() throws Exception {
        check(ADAPTER.toString(), "2/40", folder.resolve("one"));
        check(ADAPTER.toString(), "2/40", folder.resolve("again"));
        check(ADAPTER.toString(), "3/40", folder.resolve("two"));

        assertThat(folder.resolve("again/lcov.info")).hasSameTextualContentAs(folder.resolve("one/lcov.info"));
        assertThat(Run.ofShell(
                                folder,
                                "lcov -q -a one/lcov.info -a two/lcov.info -o all.info && genhtml -o pages all.info")
                        .exits(0)
                        .out())
                .containsPattern("lines\\.+: .* of \\d+ lines");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    void withNoDebugInformationItGoesByFunction() {
        Run run = Run.of("check", ADAPTER, "--cflags=-g0", "--only=sequential", "--shard=2/16", "--out", folder)
                .exits(0);

        assertThat(run.out()).containsPattern("(?m)^never run +\\d+ instructions of retain$");
        assertThat(folder.resolve("lcov.info")).doesNotExist();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void whatIsDeclaredAndNeverCalledIsNamed() {
        Run run = Run.of("check", ADAPTER, "--only=exhaustive", "--out", folder).exits(0);

        assertThat(run.out()).containsPattern("never called .*strong-variables \\(storeStrong, loadStrong\\)");
    }

    private static Run check(String target, String shard, Path out) {
        return Run.of("check", target, "--only=sequential,concurrent", "--shard", shard, "--out", out)
                .exits(0);
    }

    private static List<Integer> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
    }
}
