package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.cli.output.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A check that ends before arccheck's Java has run must not leave the last run's verdict to be read as its own. */
class LauncherTest {
    private static final List<String> REPORTS = List.of("report.json", "junit.xml", "report.html");
    private static final String WITHOUT_JAVA = "JAVA_HOME=no-such-jdk $INSTALLED ";

    @TempDir
    Path work;

    /** Copies the scripts into a checkout that has never been built. */
    @BeforeEach
    void copyLaunchers() throws IOException {
        Path root = Run.TOUR.resolve("../..");
        for (String script : List.of(
                "arccheck", "conformance/cli/src/bin/arccheck", "conformance/cli/src/libexec/set-aside-reports")) {
            Path copy = work.resolve("checkout").resolve(script);
            Files.createDirectories(copy.getParent());
            Files.copy(root.resolve(script), copy);
        }
    }

    private Path afterARun(String name) {
        Path out = work.resolve(name);
        try (OutputFolder folder = OutputFolder.open(out, "toy")) {
            folder.write(Reports.of());
        }
        return out;
    }

    /** In the command, {@code fake NAME CODE} makes {@code bin/NAME}. */
    private Run sh(String command) throws IOException, InterruptedException {
        return Run.ofShell(work, """
                INSTALLED='sh checkout/conformance/cli/src/bin/arccheck' CHECKOUT='sh checkout/arccheck'
                fake() { mkdir -p bin; printf '#!/bin/sh\\n%s\\n' "$2" >"bin/$1"; chmod +x "bin/$1"; }
                """ + command);
    }

    private static void assertSetAside(Path out) {
        for (String name : REPORTS) {
            assertThat(out.resolve(name)).doesNotExist();
            assertThat(out.resolve("earlier/" + name + ".old")).isNotEmptyFile();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JAVA_HOME=no-such-jdk $INSTALLED                       | 3
            fake java 'exit 1'; JAVA_HOME=$PWD $INSTALLED          | 3
            fake java 'kill -KILL $PPID'; JAVA_HOME=$PWD $INSTALLED | 137
            fake mvn 'exit 1'; PATH=$PWD/bin:$PATH $CHECKOUT       | 3
            fake mvn 'kill -KILL $PPID'; PATH=$PWD/bin:$PATH $CHECKOUT | 137
            """)
    void aCheckThatNeverStartsLeavesNoVerdict(String launcher, int exitCode) throws IOException, InterruptedException {
        Path out = afterARun(OutputFolder.DEFAULT);
        sh(launcher + " check reference").exits(exitCode);
        assertSetAside(out);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            reference --out out          | out
            --out=out reference          | out
            reference --out "$PWD/out"   | out
            reference '--out=-a $b *'    | -a $b *
            --out out -- --out=elsewhere | out
            """)
    void onlyTheFolderThatItNamesIsCleared(String arguments, String name) throws IOException, InterruptedException {
        Path other = afterARun(OutputFolder.DEFAULT);
        Path out = afterARun(name);
        sh(WITHOUT_JAVA + "check " + arguments).exits(3);
        assertSetAside(out);
        assertThat(REPORTS)
                .allSatisfy(report -> assertThat(other.resolve(report)).exists());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "check --help", "check reference -h", "baseline known.txt", "replay check a.trace"})
    void whatIsNoCheckLeavesTheReports(String arguments) throws IOException, InterruptedException {
        Path out = afterARun(OutputFolder.DEFAULT);
        sh(WITHOUT_JAVA + arguments).exits(3);
        assertThat(REPORTS).allSatisfy(report -> assertThat(out.resolve(report)).exists());
    }

    @Test
    void filesOfOthersAndLinksStay() throws IOException, InterruptedException {
        Path out = Files.createDirectory(work.resolve(OutputFolder.DEFAULT));
        Files.writeString(out.resolve("report.json"), "{\n  \"format\": \"mine\",\n}");
        Files.writeString(out.resolve("junit.xml"), "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite/>\n");
        Files.createSymbolicLink(out.resolve("report.html"), afterARun("kept").resolve("report.html"));
        sh(WITHOUT_JAVA + "check reference").exits(3);
        assertThat(REPORTS).allSatisfy(report -> assertThat(out.resolve(report)).exists());
        assertThat(out.resolve("earlier")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"earlier", "earlier/report.json.old"})
    void aReportWhosePlaceIsTakenIsDeleted(String taken) throws IOException, InterruptedException {
        Path out = afterARun(OutputFolder.DEFAULT);
        Files.createDirectories(out.resolve(taken).getParent());
        Files.writeString(out.resolve(taken), "mine");
        assertThat(sh(WITHOUT_JAVA + "check reference").exits(3).err()).contains("report.json: deleted");
        assertThat(out.resolve(taken)).hasContent("mine");
        assertThat(REPORTS).allSatisfy(report -> assertThat(out.resolve(report)).doesNotExist());
    }
}
