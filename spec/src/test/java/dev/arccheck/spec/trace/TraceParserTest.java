package dev.arccheck.spec.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceParserTest {
    private static final String CLEAN = """
            requires objc4 951.1
            alloc a raw
            retain a x1000
            onDealloc a {
              loadWeakRetained w => nil
            }
            push p
            setAssociated a null a retainNonatomic
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r", " \t\n\n", "  # café; { } => x\n", ";", ";\n"})
    void anyLineEndWillDo(String end) {
        assertThat(TraceParser.parse(CLEAN.replace("\n", end))).hasToString(CLEAN);
        assertThat(TraceParser.parse(CLEAN.strip())).hasToString(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\t", "   ", "\u00a0", ", "})
    void anySpaceWillDo(String space) {
        assertThat(TraceParser.parse(CLEAN.replace(" ", space))).hasToString(CLEAN);
    }

    @Test
    void fixedWordsMayBeTypedInAnyCaseAndAsTheirCNames() {
        assertThat(TraceParser.parse("""
                        REQUIRES 951.1 ObjC4
                        Alloc a RAW
                        objc_retain a ×1_000
                        ondealloc a{OBJC_load_weak_retained w=>NIL}
                        objc_autoreleasePoolPush p
                        objc_setAssociatedObject a NULL a RETAIN_NONATOMIC
                        """)).hasToString(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        assertThat(TraceParser.read(file("\uFEFF" + CLEAN, Charset.forName(encoding))))
                .hasToString(CLEAN);
    }

    @Test
    void aCommentMayBeInALegacyEncoding() throws IOException {
        assertThat(TraceParser.read(file("# café\n" + CLEAN, ISO_8859_1))).hasToString(CLEAN);
    }

    @Test
    void emptyFilesAreEmptyTraces() throws IOException {
        assertThat(TraceParser.read(file("", UTF_8)).steps()).isEmpty();
        assertThat(TraceParser.read(file("\uFEFF# nothing", UTF_8)).steps()).isEmpty();
    }

    @Test
    void utf16WithNoMarkIsNamed() {
        assertThatThrownBy(() -> TraceParser.read(file(CLEAN, UTF_16LE))).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void aComplaintCountsEveryLine() {
        assertThat(complaint("# one\r\n\r\nalloc a; retain a\rrelaese a"))
                .isEqualTo("t:4: unknown operation 'relaese'; did you mean 'release'?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            objc_storWeak w a          | did you mean 'storeWeak'?
            loadWeakRetain w           | did you mean 'loadWeakRetained'?
            onDeallc a {               | did you mean 'onDealloc'?
            paralel {                  | did you mean 'parallel'?
            alloc a rwa                | unknown trait 'rwa'; choose from raw, destructor
            alloc a raw RAW            | the trait raw is given twice
            setAssociated a k b strong | unknown policy 'strong'; choose from assign, retain
            getIvar a wek              | unknown ivar 'wek'; choose from strong, weak
            requires x86               | choose from arc, objc4, layout, 779.1, 951.1, x86_64
            requires arc; requires arc | one requires line
            alloc a; requires objc4    | one requires line
            // a note                  | a comment starts with '#'
            retain a /* twice */       | a comment starts with '#'
            retain a 3                 | write it as: retain VALUE [xN] [=> RESULT]
            retainCount a == 3         | write it as: retainCount OBJECT [=> RESULT]
            retain a x0                | outside the limits
            retain a x-1               | not a positive number
            pop p x2                   | put it in a repeat block
            alloc nil                  | a name is needed
            alloc 1a                   | is not a name
            release a => a             | has no result
            retain a => a x2           | '=>' comes last
            retain a => 2              | is not a name
            retainCount a => a         | gives a number
            retainCount a => -1        | gives a number
            tryRetain a => 1           | gives true or false
            push p => 1                | gives placeholder or token
            expect alive a             | expect live OBJECT
            misuse                     | misuse stands before one call
            misuse expect live a       | misuse stands before one call
            onDealloc a                | needs '{' on the same line
            onDealloc a {              | never closed
            }                          | closes no block
            {                          | belongs on the line
            retain a {                 | opens no block
            repeat {                   | repeat COUNT [INDEX]
            thread { }                 | inside a parallel block
            parallel { retain a }      | holds only threads
            repeat 1 { parallel { } }  | cannot stand inside another block
            """)
    void aMistakeIsNamed(String text, String reason) {
        assertThat(complaint(text)).startsWith("t:1: ").contains(reason);
    }

    @Test
    void aStrangeWordGetsNoSuggestionAndCannotDriveTheTerminal() {
        assertThat(complaint("frobnicate\u001b[2J")).isEqualTo("t:1: unknown operation 'frobnicate?[2J'");
    }

    @Test
    void eachLimitAdmitsItsValueAndRefusesTheNext() {
        assertLimit("retain a x" + Limits.TIMES, "retain a x" + (Limits.TIMES + 1), Limits.TIMES);
        assertLimit("presetCount a " + Limits.COUNT, "presetCount a " + (Limits.COUNT + 1), Limits.COUNT);
        assertLimit("repeat " + Limits.STEPS + " { }", "repeat " + (Limits.STEPS + 1) + " { }", Limits.STEPS);
        assertLimit("alloc " + "a".repeat(Limits.NAME), "alloc " + "a".repeat(Limits.NAME + 1), Limits.NAME);
        assertLimit(";".repeat(Limits.LINE) + "# free", ";".repeat(Limits.LINE + 1), Limits.LINE);
        assertLimit(nested(Limits.NESTING), nested(Limits.NESTING + 1), Limits.NESTING);
    }

    @Test
    void inputFarPastALimitIsRefusedTheSameWay() {
        assertThat(complaint("retain a x" + "9".repeat(19))).contains("outside the limits");
        assertThat(complaint("retain a x" + "9".repeat(50_000))).contains("outside the limits");
        assertThat(complaint("x".repeat(50_000))).contains("unknown operation").hasSizeLessThan(100);
        assertThat(complaint(nested(100_000))).startsWith("t:" + (Limits.NESTING + 1) + ":");
    }

    @Test
    void readingStopsAtTheStepLimit() {
        assertThat(complaint("parallel {\n" + "schedule\n".repeat(Limits.STEPS + 1)))
                .startsWith("t:" + (Limits.STEPS + 1) + ": the trace passes the limit");
    }

    @Test
    void aHugeFileIsRefused() throws IOException {
        Path file = folder.resolve("huge");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(Limits.FILE_BYTES + 1L);
        }
        assertThatThrownBy(() -> TraceParser.read(file)).hasMessage("larger than the limit of 64 MiB");
    }

    private static String nested(int depth) {
        return "onDealloc a {\n".repeat(depth) + "}\n".repeat(depth);
    }

    private static void assertLimit(String atLimit, String pastLimit, long limit) {
        TraceParser.parse(atLimit);
        assertThat(complaint(pastLimit)).contains("limit").contains(Long.toString(limit));
    }

    private static String complaint(String text) {
        return catchThrowableOfType(InvalidTraceException.class, () -> TraceParser.parse(text))
                .in("t");
    }

    private Path file(String text, Charset charset) throws IOException {
        return Files.write(folder.resolve("a.trace"), text.getBytes(charset));
    }

    @Test
    void anAssignGetterThatAnEarlierReleaseSavedIsReadAsNonatomic() {
        String trace = "alloc a ivars\ngetProperty a assign\n";
        assertThat(TraceParser.parse(trace + StoredText.SEAL + "0a1b2c3d"))
                .hasToString(trace.replace("assign", "retainNonatomic"));
        assertThat(TraceParser.parse(trace)).hasToString(trace);
    }
}
