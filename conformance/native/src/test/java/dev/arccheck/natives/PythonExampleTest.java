package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.rule.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(value = "canRun", disabledReason = "needs Python 3.10 or later as python3")
class PythonExampleTest {
    private static final Path ROOT = Path.of(System.getProperty("arccheck.root"));
    private static final Path EXAMPLE = ROOT.resolve("examples/python");

    static boolean canRun() throws IOException, InterruptedException {
        String probe = "python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'";
        return new ProcessBuilder("sh", "-c", probe).start().waitFor() == 0;
    }

    private static String command(Path folder) {
        return "python3 -B '" + folder.resolve("runner.py") + "'";
    }

    private static Target open(Path folder) {
        return new CommandFactory().open(List.of(command(folder)));
    }

    @Test
    void itConforms() {
        try (Target target = open(EXAMPLE)) {
            assertThat(Runs.brokenByGeneration(target, 200)).isEmpty();
        }
    }

    @Test
    void withoutItsMarkOfDeallocationItDoesNot(@TempDir Path copy) throws IOException {
        Files.copy(EXAMPLE.resolve("runner.py"), copy.resolve("runner.py"));
        String runtime = Files.readString(EXAMPLE.resolve("runtime.py"));
        Files.writeString(copy.resolve("runtime.py"), runtime.replace("obj.deallocating = True", "pass"));

        try (Target target = open(copy)) {
            assertThat(Runs.of(target, "alloc a; onDealloc a { retain a; release a }; release a")
                            .broken())
                    .contains(Rule.LIFE_ONCE);
        }
    }

    @Test
    void itAnswersAsTheProtocolsPageSays() throws IOException {
        List<String> page = Files.readAllLines(ROOT.resolve("docs/protocol.md")).stream()
                .takeWhile(line -> !line.equals("## Programs"))
                .toList();
        Process runner = new ProcessBuilder("sh", "-c", command(EXAMPLE)).start();
        try (var input = runner.outputWriter()) {
            input.write(String.join("\n", marked("> ", page)) + "\n");
        }

        int greeting = 3;
        assertThat(runner.inputReader().lines().skip(greeting).map(String::strip))
                .isNotEmpty()
                .containsExactlyElementsOf(
                        marked("< ", page).stream().skip(greeting).toList());
    }

    private static List<String> marked(String mark, List<String> page) {
        return page.stream()
                .filter(line -> line.startsWith(mark))
                .map(line -> line.substring(mark.length()))
                .toList();
    }
}
