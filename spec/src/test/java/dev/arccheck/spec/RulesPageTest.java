package dev.arccheck.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.rule.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesPageTest {
    private static final String REWRITE = "arccheck.rewrite";
    private static final String FIRST_HEADING = "\n## Level ";

    /** The page's introduction is free text. Its tables, from the first level's heading on, are the catalogue. */
    @Test
    void thePageIsTheCatalogue() throws IOException {
        Path page = Path.of(System.getProperty("arccheck.root"), "docs", "rules.md");
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(FIRST_HEADING)) + tables();
        if (Boolean.getBoolean(REWRITE)) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page))
                .as("to rewrite the page: mvn test -pl spec -D" + REWRITE)
                .isEqualToNormalizingNewlines(expected);
    }

    @Test
    void eachRuleHasAnIdOfItsOwn() {
        assertThat(Rule.values()).allSatisfy(rule -> {
            assertThat(rule.id()).matches("[a-z]+\\.[a-z-]+");
            assertThat(Rule.withId(rule.id())).contains(rule);
        });
    }

    @Test
    void onlyTheLevelsAboveArcRestOnApplesSource() {
        assertThat(Rule.values()).allMatch(rule -> (rule.level() != Level.ARC) == (rule.source() == Rule.Source.APPLE));
    }

    @Test
    void aRuleThatGoesBeyondClangsDocumentSaysWhere() {
        assertThat(Rule.values())
                .allMatch(rule ->
                        rule.statement().contains("(de facto)") == (rule.source() == Rule.Source.CLANG_IN_PART));
        assertThat(Rule.values())
                .filteredOn(rule -> rule.source() == Rule.Source.CLANG)
                .isNotEmpty()
                .noneMatch(rule -> rule.statement().matches(".*(associat|getter|abort).*"));
    }

    private static String tables() {
        StringBuilder text = new StringBuilder();
        for (Level level : Level.values()) {
            text.append(FIRST_HEADING + "`" + level + "`\n\n");
            text.append("| Id | Rule | Source | Where to look |\n|---|---|---|---|\n");
            Stream.of(Rule.values())
                    .filter(rule -> rule.level() == level)
                    .forEach(rule -> text.append("| `%s` | %s | %s | %s |\n"
                            .formatted(rule.id(), rule.statement(), rule.source(), rule.hint())));
        }
        return text.toString();
    }
}
