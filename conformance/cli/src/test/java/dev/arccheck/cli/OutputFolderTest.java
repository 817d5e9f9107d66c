package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.arccheck.cli.html.Pages;
import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class OutputFolderTest {
    private static final Failure FAILURE = Reports.failure(Rule.LIFE_ONCE, Run.BORROW);

    @TempDir
    Path root;

    private OutputFolder folder;

    @BeforeEach
    void writeOneFailure() {
        folder = OutputFolder.open(root, Reports.HOSTILE);
        folder.claim();
        folder.write(Reports.of(FAILURE));
    }

    @AfterEach
    void close() {
        folder.close();
    }

    @Test
    void holdsTheReportsAndNoDrafts() throws IOException {
        assertThat(root.toFile().list())
                .containsOnly("report.json", "report.html", "junit.xml", "failures", "unrepeatable", ".arccheck.lock");
        assertThat(root.resolve("failures").toFile().list()).containsOnly(FAILURE.id() + ".trace");
        assertThat(TraceParser.read(folder.path(FAILURE))).isEqualTo(FAILURE.trace());
    }

    @Test
    void junitXmlHasACaseForEachRule() throws Exception {
        Document xml = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(root.resolve("junit.xml").toFile());
        XPath path = XPathFactory.newDefaultInstance().newXPath();
        assertThat(path.evaluate("count(//testcase[@name != 'run'])", xml)).isEqualTo("" + Rule.values().length);
        assertThat(path.evaluate("//testcase[not(*)]/@name", xml)).isEqualTo("run.no-crash");
        assertThat(path.evaluate("//testcase/@classname", xml))
                .as("a package and a class")
                .matches("arccheck\\.[^.]+");
        assertThat(path.evaluate("count(//skipped) = /testsuite/@skipped", xml)).isEqualTo("true");
        assertThat(path.evaluate("//testcase[@name='life.once']/failure", xml))
                .contains("retain a x256", Reports.MARKUP);
        assertThat(path.evaluate("//testcase[@name='count.borrow']/skipped/@message", xml))
                .isEqualTo("unsupported: needs level layout");
    }

    @Test
    void everyFieldOfReportJsonIsDocumented() throws IOException {
        JsonObject json = JsonParser.parseString(Files.readString(root.resolve("report.json")))
                .getAsJsonObject();
        assertThat(json.getAsJsonObject("target").get("label").getAsString()).isEqualTo(Reports.HOSTILE);
        assertThat(json.getAsJsonArray("baseline").toString()).contains("not-checked");
        String docs = Files.readString(Path.of(System.getProperty("arccheck.root"), "docs", "ci.md"));
        assertThat(names(json))
                .hasSizeGreaterThan(40)
                .allSatisfy(name -> assertThat(docs).contains("`" + name + "`"));
    }

    @Test
    void reportJsonSaysWhatFoundARace() {
        assertThat(root.resolve("report.json")).content().contains("\"foundBy\": null");
        folder.write(Reports.of(
                Reports.failure(Rule.LIFE_ONCE, "alloc a; parallel { thread { retain a }; thread { retain a } }")));
        assertThat(root.resolve("report.json")).content().contains("\"foundBy\": \"lincheck\"");
    }

    private static List<String> names(JsonElement json) {
        List<String> names = new ArrayList<>();
        if (json.isJsonArray()) {
            json.getAsJsonArray().forEach(element -> names.addAll(names(element)));
        } else if (json.isJsonObject()) {
            json.getAsJsonObject().asMap().forEach((name, value) -> {
                names.add(name);
                names.addAll(names(value));
            });
        }
        return names;
    }

    @ParameterizedTest
    @ValueSource(strings = {"report.json", "report.html", "junit.xml", "failures/life.once-00000000.trace"})
    void someoneElsesFileIsRefused(String name) throws IOException {
        Path theirs = Files.writeString(root.resolve(name), "alloc mine\n");
        assertThatThrownBy(folder::claim).isInstanceOf(SetupException.class).hasMessageContaining(name);
        assertThat(theirs).hasContent("alloc mine\n");
    }

    @Test
    void aSavedTraceThatWasEditedIsNoLongerOurs() throws IOException {
        Path saved = folder.path(FAILURE);
        String text = Files.readString(saved);
        Files.writeString(saved, text.replace("\n", "\r\n"));
        folder.claim();
        Files.writeString(saved, "# see bug 12\n" + text);
        assertThatThrownBy(() -> folder.write(Reports.of(FAILURE))).isInstanceOf(SetupException.class);
        assertThat(saved).content().startsWith("# see bug 12");
    }

    @Test
    void aTraceThatIsNotFoundAgainIsSetAsideAndACopyIsLeftAlone() throws IOException {
        Path copy = Files.copy(folder.path(FAILURE), root.resolve("failures/copy.trace"));
        folder.write(Reports.of());
        assertThat(folder.saved()).containsExactly(copy, root.resolve("earlier/" + FAILURE.id() + ".trace"));
        assertThatThrownBy(() -> OutputFolder.open(root, "another target"))
                .hasMessageContaining("another check is using");
        folder.close();
        folder = OutputFolder.open(root, "another target");
        assertThat(folder.saved()).containsExactly(copy);
    }

    @Test
    void thePageStaysSmallHoweverManyFailuresThereAre() {
        List<Failure> failures = new ArrayList<>();
        for (Rule rule : Rule.values()) {
            Failure failure = Reports.failure(rule, "alloc a\nalloc b\nalloc c\nalloc d\n" + "retain a\n".repeat(60));
            failures.addAll(Collections.nCopies(8, failure));
        }
        String page =
                Pages.report(Reports.of(failures.toArray(Failure[]::new)).result(), List.of(), failure -> "", "1");
        assertThat(page).contains("Only the first 100 causes are shown").hasSizeLessThan(5_000_000);
    }
}
