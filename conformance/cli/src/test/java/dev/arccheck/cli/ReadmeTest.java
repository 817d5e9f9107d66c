package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The README's commands run, its output is real, and the documents' links lead somewhere. */
class ReadmeTest {
    private static final Path ROOT = Path.of(System.getProperty("arccheck.root"));

    @TempDir
    Path out;

    private static List<MatchResult> matches(Path file, String regex) throws IOException {
        return Pattern.compile(regex, Pattern.DOTALL)
                .matcher(Files.readString(file))
                .results()
                .toList();
    }

    private static List<String> words(String command) {
        return Pattern.compile("'([^']*)'|\\S+")
                .matcher(command)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group())
                .toList();
    }

    @Test
    void theOutputShownIsWhatTheCommandsPrint() throws IOException {
        List<MatchResult> sessions =
                matches(ROOT.resolve("README.md"), "```console\n\\$ \\./arccheck ([^\n]*)\n(?:\\.\\.\\.\n)?(.*?)```");
        assertThat(sessions).hasSize(2);
        for (MatchResult session : sessions) {
            List<Object> arguments = new ArrayList<>();
            words(session.group(1))
                    .forEach(word -> arguments.add(word.startsWith("examples/") ? ROOT.resolve(word) : word));
            if (arguments.contains("check")) {
                Collections.addAll(arguments, "--out", out);
            }
            String printed = Run.of(arguments.toArray()).out().replace(out.toString(), "arccheck-out");
            assertThat(printed.replaceAll("replay +\\S*arccheck replay", "replay    ./arccheck replay"))
                    .contains(session.group(2));
        }
    }

    @Test
    void everyCommandShownIsOneThatTheCommandLineAccepts() throws IOException {
        List<MatchResult> commands = matches(ROOT.resolve("README.md"), "\\./arccheck ([^`#\n]*)");
        assertThat(commands).hasSizeGreaterThan(5);
        for (MatchResult command : commands) {
            assertThat(Main.commandLine()
                            .parseArgs(words(command.group(1)).toArray(String[]::new))
                            .hasSubcommand())
                    .isTrue();
        }
        for (MatchResult example : matches(ROOT.resolve("README.md"), "examples/[\\w/.-]+")) {
            assertThat(ROOT.resolve(example.group())).exists();
        }
    }

    @ParameterizedTest
    @CsvSource({"netty, NettyTest", "naive-runtime, NaiveRuntimeTest"})
    void theJUnitSubclassShownIsTheExamples(String project, String test) throws IOException {
        assertThat(ROOT.resolve("examples/" + project + "/src/test/java/example/" + test + ".java"))
                .content()
                .contains(matches(ROOT.resolve("docs/jvm.md"), "```java\n(class " + test + ".*?\n    }\n)")
                        .get(0)
                        .group(1));
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                for (MatchResult link : matches(page, "]\\((?!https?:)([^)#]+)")) {
                    assertThat(page.resolveSibling(link.group(1)))
                            .as("a link in %s", page.getFileName())
                            .exists();
                }
            }
        }
    }
}
