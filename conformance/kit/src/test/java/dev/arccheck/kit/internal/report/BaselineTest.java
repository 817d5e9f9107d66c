package dev.arccheck.kit.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BaselineTest {
    /** Files like this are in users' repositories, so it must always read as it does now. */
    private static final String VERSION_1 = """
            arccheck baseline 1

            failure count.borrow-1d5b9f89
            reason bug #12
              alloc a
              retain a x256
              release a x129

            failure life.once-0000abcd
            reason
              alloc a
              onDealloc a {
                retain a
              }
            """;

    private static final List<Baseline.Entry> ENTRIES = List.of(
            new Baseline.Entry(
                    "count.borrow-1d5b9f89", "bug #12", TraceParser.parse("alloc a\nretain a x256\nrelease a x129")),
            new Baseline.Entry("life.once-0000abcd", "", TraceParser.parse("alloc a\nonDealloc a {\nretain a\n}")));

    @Test
    void isWrittenAsVersion1() {
        assertThat(Baseline.HEADER + ENTRIES.get(0).text() + ENTRIES.get(1).text())
                .isEqualTo(VERSION_1);
    }

    static Stream<String> asPeopleSaveIt() {
        return Stream.of(
                VERSION_1,
                VERSION_1.replace("\n", "\r\n"),
                "\uFEFF" + VERSION_1,
                "\n# ours\n" + VERSION_1.replace("\n", " \n\n"),
                VERSION_1.replace("\n  ", "\n").strip(),
                VERSION_1.replace(' ', '\t'),
                VERSION_1.replace("reason", "Reason:").replace("failure", "Failure:"),
                VERSION_1.replace(
                        "count.borrow-1d5b9f89", "count.borrow-1d5b9f89".toUpperCase(Locale.ROOT) + " # old"));
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveIt")
    void readsTheSame(String text) {
        assertThat(Baseline.parse(text).entries()).isEqualTo(ENTRIES);
    }

    @Test
    void aReasonStaysOnItsLine() {
        Baseline.Entry entry = new Baseline.Entry(
                "life.once-0000abcd", "one\nfailure two", ENTRIES.get(0).trace());
        assertThat(Baseline.parse(Baseline.HEADER + entry.text()).entries())
                .extracting(Baseline.Entry::reason)
                .containsExactly("one failure two");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            arccheck baseline 1    | alloc a             | f:1: not a baseline
            baseline 1             | baseline 2          | f:1: this arccheck reads baselines of version 1, not 2
            count.borrow-          | count.burrow-       | f:3: 'count.burrow-1d5b9f89' is not a rule's id
            failure count.borrow   | count.borrow        | f:3: an entry begins with: failure ID
            retain a x256          | retian a            | f:6: unknown operation 'retian'
            retain a x256          | retain a            | f:7:
            failure life.once-0000abcd | # gone        | f:10: this reason has no 'failure ID' line
            reason bug #12         | failure life.once-00000000 | f:3: this failure has no trace
            """)
    void aFaultIsGivenWithItsLine(String good, String bad, String complaint) {
        assertThatThrownBy(() -> Baseline.parse(VERSION_1.replace(good, bad)))
                .isInstanceOfSatisfying(
                        InvalidTraceException.class, e -> assertThat(e.in("f")).startsWith(complaint));
    }
}
