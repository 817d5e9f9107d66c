package dev.arccheck.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.validity.Refusal;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TracesPageTest {
    private final String page;

    TracesPageTest() throws IOException {
        page = Files.readString(Path.of(System.getProperty("arccheck.root"), "docs", "traces.md"));
    }

    @Test
    void theExampleIsValid() {
        assertThat(ValidTrace.of(TraceParser.parse(page.split("```", -1)[1]))
                        .needs()
                        .level())
                .isEqualTo(Level.ARC);
    }

    @Test
    void everyOperationHasItsRow() {
        assertThat(Op.values()).filteredOn(op -> op != Op.EXPECT).allSatisfy(op -> {
            String operands = op.signature().stream().map(kind -> " " + kind).collect(joining());
            String capability = op.capability().map(needed -> needed + " ").orElse("");
            assertThat(page)
                    .contains("| `" + op + operands + (op.repeats() ? " [xN]" : "") + "` | " + capability + "|");
        });
    }

    @Test
    void everyTraitAndPolicyIsNamed() {
        assertThat(Trait.values())
                .allSatisfy(trait -> assertThat(page)
                        .contains("| `%s` | %s | %s |".formatted(Words.of(trait), trait.capability(), trait.level())));
        assertThat(Policy.values()).allSatisfy(policy -> assertThat(page).contains("`" + Words.of(policy) + "`"));
    }

    @Test
    void everyRefusalHasItsRow() {
        assertThat(matches("(?m)^\\| `([a-z-]+)` \\|", section("Refusals")))
                .containsExactlyElementsOf(
                        Stream.of(Refusal.values()).map(Refusal::toString).toList());
    }

    @Test
    void theLimitsAreTheRealOnes() {
        assertThat(matches("\\| ([0-9][^|]*) \\|", section("Limits")))
                .containsExactly(
                        (Limits.FILE_BYTES >> 20) + " MiB",
                        figure(Limits.LINE),
                        figure(Limits.NAME),
                        figure(Limits.STEPS),
                        figure(Limits.NESTING),
                        figure(Limits.TIMES),
                        figure(Limits.CALLS),
                        figure(Limits.COUNT),
                        figure(Limits.CASCADE),
                        figure(Limits.THREADS),
                        figure(Limits.THREAD_STEPS),
                        figure(Limits.THREAD_CALLS));
    }

    @Test
    void everyTraceNamedBesideApplesTestsIsStored() {
        assertThat(matches("`([a-z]+/[^`]+)`", section("Apple's tests")))
                .isNotEmpty()
                .map(name -> Path.of(name + ".trace").toString())
                .isSubsetOf(StoredTraces.all().keySet());
    }

    private static String figure(long limit) {
        return limit > 1 << 20 && Long.bitCount(limit) == 1
                ? "2^" + Long.numberOfTrailingZeros(limit)
                : String.format(Locale.ROOT, "%,d", limit);
    }

    private String section(String heading) {
        return page.substring(page.indexOf("## " + heading)).split("\n## ", -1)[0];
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
