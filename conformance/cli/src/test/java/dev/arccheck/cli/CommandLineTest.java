package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.spec.rule.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** The commands that need no worker, and every command's bad input. */
class CommandLineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chek reference                        | did you mean 'check'?
            check                                 | TARGET
            check refrence                        | did you mean 'reference'?
            check defect:none-such-at-all-here    | 'arccheck targets' lists
            check reference --fail-fats           | did you mean '--fail-fast'?
            check reference --level high          | 'high' is not one of arc, objc4, layout
            check reference --only all            | 'all' is not one of sequential
            check reference --seed x              | --seed
            check reference --time 10             | '10' is not a time such as 90s
            check reference --time -5s            | not between a second and a year
            check reference --shard 3/2           | '3/2' is not I/N
            check reference --shard 0/2           | '0/2' is not I/N
            check reference --baseline %/none     | none: cannot be read: no such file
            check reference --baseline %/ok.trace | ok.trace:1: not a baseline
            replay reference                      | FILE
            replay reference %                    | cannot be read
            replay reference %/empty.trace        | empty.trace: holds no steps
            replay reference %/typo.trace         | typo.trace:2: unknown operation 'retian'
            shrink reference %/invalid.trace      | invalid.trace:3:
            explain %/ok.trace --as 779.1:arm64e  | is not one of 779.1:x86_64
            explain %/ok.trace --html %/ok.trace  | arccheck did not write this
            explain %/ok.trace --html %/ok.trace/x | ok.trace is not a folder
            explain %/long.trace                  | too long to explain: the limit is 10,000 steps
            baseline %/ok.trace                   | ok.trace:1: not a baseline
            baseline %/known --from %             | report.json: cannot be read
            baseline %/known --from %/ok.trace    | not a report.json of version 1
            """)
    void badInputGetsOneLineAndExit2(String command, String reason) throws IOException {
        Files.writeString(folder.resolve("ok.trace"), "alloc a\n");
        Files.writeString(folder.resolve("empty.trace"), "# nothing\n");
        Files.writeString(folder.resolve("typo.trace"), "alloc a\nretian a\n");
        Files.writeString(folder.resolve("invalid.trace"), "alloc a\nrelease a\nrelease a\n");
        Files.writeString(folder.resolve("long.trace"), "repeat 10001 { alloc a[i] }\n");
        Run.of(Stream.of(command.split(" "))
                        .map(word -> word.replace("%", folder.toString()))
                        .toArray())
                .isRefusal(reason);
        assertThat(folder.resolve("ok.trace")).hasContent("alloc a\n");
    }

    @Test
    void anErrorOfArcchecksOwnIsExit3() {
        StringBuilder said = new StringBuilder();
        assertThat(Main.guarded(said::append, () -> {
                    throw new OutOfMemoryError("Java heap space");
                }))
                .isEqualTo(3);
        assertThat(said).contains("not the target's fault", "Java heap space").hasLineCount(1);
    }

    @Test
    void aLongReasonKeepsItsEndOnOneLine() {
        StringBuilder said = new StringBuilder();
        assertThat(Main.guarded(said::append, () -> {
                    throw new SetupException("no runtime\nmissing:\n" + "objc_symbol ".repeat(100) + "objc_last\n");
                }))
                .isEqualTo(2);
        assertThat(said)
                .startsWith("arccheck: no runtime; missing: objc_symbol")
                .endsWith("objc_last");
    }

    @ParameterizedTest
    @CsvSource({"90s, 90", "10m, 600", "1h30m, 5400", "2H, 7200"})
    void timesAreReadAsTyped(String typed, long seconds) {
        assertThat(Arguments.time(typed)).isEqualTo(Duration.ofSeconds(seconds));
    }

    @Test
    void rulesAreListedByName() {
        assertThat(Run.of("rules").exits(0).out().lines().map(line -> line.split(" ", 2)[0]))
                .containsExactlyElementsOf(
                        Stream.of(Rule.values()).map(Rule::id).toList());
    }

    @Test
    void aDefectIsListedWithItsReference() {
        assertThat(Run.of("targets").exits(0).out())
                .startsWith("reference\nreference:779.1:x86_64\n")
                .containsPattern("\n" + Run.DEFECT + " +reference:779.1:x86_64 ");
    }

    @Test
    void everyExampleInTheHelpParses() {
        CommandLine root = Main.commandLine();
        assertThat(Run.of("--help").exits(0).out()).contains("Exit codes:", "Examples:");
        for (CommandLine command : root.getSubcommands().values()) {
            List<String> examples = Run.of(command.getCommandName(), "--help")
                    .exits(0)
                    .out()
                    .lines()
                    .filter(line -> line.startsWith("  arccheck " + command.getCommandName()))
                    .toList();
            assertThat(examples).as(command.getCommandName()).isNotEmpty();
            for (String example : examples) {
                String words = example.strip().replaceAll("'.*'", "quoted").replaceAll("^arccheck | [|>].*", "");
                assertThat(Main.commandLine().parseArgs(words.split(" ")).errors())
                        .isEmpty();
            }
        }
    }
}
