package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.cli.export.Export;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.natives.LibraryFactory;
import dev.arccheck.natives.protocol.Tool;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The exported test of each defect that is planted in a mock fails with that defect, and passes without. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ExportedDefectsTest {
    private static final Path NATIVE = Run.TOUR.resolve("../../conformance/native/src");
    private static final String MOCKS = "test/resources/dev/arccheck/natives/";
    private static final String TWO_RETAINS = "alloc a; parallel { thread { retain a }; thread { retain a } }";

    /** Each row is a fault and its trace. A third column is the reason why it cannot be exported. */
    @SuppressWarnings("ImmutableEnumChecker") // paths never change
    enum Mock {
        LIBRARY(NATIVE.resolve(MOCKS + "mock.c"), """
                LOADS_DYING                      | alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a
                DEALLOCS_TWICE                   | alloc a; onDealloc a { retain a; release a }; release a
                RELEASES_UNDER_LOCK              | alloc a; alloc b; setAssociated a k b retain; release b; setAssociated a k nil retain
                LEAKS_WEAK_RECORDS               | alloc a; initWeak w a
                KEEPS_DESTROYED_SLOTS            | alloc a; initWeak w a; destroyWeak w
                KEEPS_CLEARED_SLOTS              | alloc a; initWeak w a; storeWeak w nil
                KEEPS_ASSOCIATIONS               | alloc a; alloc b; setAssociated a k b retain; release b; release a
                READS_DESTROYED_SLOTS            | alloc a; initWeak w a; destroyWeak w; initWeak x a
                READS_BEFORE_CLASSES             | classObject c; retain c | does not fault
                COPY_READS_DESTINATION           | alloc a; initWeak w a; copyWeak x w
                READS_FREED_OBJECT               | alloc a; initWeak w a; release a
                WRITES_FREED_RECORD              | alloc a; alloc b; setAssociated a k b retain
                FREES_RECORD_TWICE               | alloc a; alloc b; setAssociated a k b retain
                MOVE_ABORTS                      | alloc a; initWeak w a; moveWeak x w
                MOVE_CRASHES                     | alloc a; initWeak w a; moveWeak x w
                MOVE_EXITS                       | alloc a; initWeak w a; moveWeak x w
                SKIPS_OVERRIDES                  | alloc a customRetain; retain a
                LOADS_WITHOUT_LOCK               | alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }
                LOADS_WITHOUT_LOCK               | alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w; releaseLoaded } }
                COPIES_STRUCT_WITHOUT_LOCK       | alloc a; parallel { thread { setStruct s a }; thread { getStruct s } }
                RETAINS_UNATOMICALLY             | %1$s
                RETAINS_THROUGH_MEMCPY           | %1$s
                RETAINS_THROUGH_BCOPY            | %1$s
                RETAINS_THROUGH_MOVSQ            | %1$s
                RETAINS_BADLY_WHEN_OVERTAKEN     | %1$s
                RETAINS_BADLY_THE_HUNDREDTH_TIME | %1$s
                """.formatted(TWO_RETAINS)),
        PORT(NATIVE.resolve(MOCKS + "port.c"), """
                COUNTS_ONE_SHORT         | alloc a; retainCount a
                HAS_NO_PLACEHOLDER       | push p
                DESTROY_CLEARS_SLOT      | alloc a; initWeak w a; destroyWeak w; peekWeak w
                DRAINS_OLDEST_FIRST      | push p; alloc a; alloc b; autorelease a; autorelease b; pop p | nothing to look at
                NEVER_HANDS_OFF          | push p; alloc a; autoreleaseReturnValue a; retainAutoreleasedReturnValue a; release a
                IS_SILENT_ON_OVERRELEASE | alloc a; onDealloc a { misuse release a }; release a | nothing to look at
                IS_SILENT_ON_WEAK_ERROR  | alloc a; alloc b; initWeak w a; misuse overwriteWeak w b; release a; destroyWeak w | nothing to look at
                LOAD_BYPASSES_OVERRIDE   | alloc a custom; initWeak w a; loadWeakRetained w x3 | nothing to look at
                STORE_SKIPS_INITIALIZE   | alloc a uninitialized; onInitialize a { alloc b }; initWeak w a | nothing to look at
                NEVER_ABORTS             | alloc a; onDealloc a { initWeak w a }; release a | a missing abort
                """),
        BLOCKS(NATIVE.resolve(MOCKS + "blocks.c"), """
                RETAIN_BLOCK_NEVER_MOVES | stackBlock b nil; retainBlock b
                RETAIN_MOVES             | stackBlock b nil; retain b
                SKIPS_DESTRUCTOR         | alloc a destructor; release a
                READS_BEFORE_BLOCK       | stackBlock b nil; retain b | does not fault
                """);

        private final Path source;
        private final String table;

        Mock(Path source, String table) {
            this.source = source;
            this.table = table;
        }

        Stream<Planted> planted() {
            return table.lines()
                    .map(row -> List.of(row.split(" *\\| ", -1)))
                    .map(cells -> new Planted(this, cells.get(0), cells.get(1), cells.size() > 2 ? cells.get(2) : ""));
        }
    }

    record Planted(Mock mock, String fault, String trace, String refusal) {
        @Override
        public String toString() {
            return fault;
        }
    }

    /** The first leaves nothing that a trace could run on, and the others are missing memory orders. */
    private static final List<String> WITHOUT_TRACE =
            List.of("NONE", "NEVER_DEALLOCS", "RELEASES_RELAXED", "DEALLOCS_WITHOUT_ACQUIRE", "UNLOCKS_RELAXED");

    @TempDir
    Path folder;

    static Stream<Planted> planted() {
        return Stream.of(Mock.values()).flatMap(Mock::planted);
    }

    @ParameterizedTest
    @EnumSource
    void everyFaultHasARow(Mock mock) throws IOException {
        String faults = Files.readString(mock.source).replaceFirst("(?s).*?enum \\{(.*?)} fault.*", "$1");
        assertThat(mock.planted().map(Planted::fault).distinct())
                .containsExactlyInAnyOrderElementsOf(Pattern.compile("[A-Z_]{4,}")
                        .matcher(faults)
                        .results()
                        .map(word -> word.group())
                        .filter(fault -> !WITHOUT_TRACE.contains(fault))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("planted")
    void theTestFailsUntilTheDefectIsMended(Planted planted) throws IOException {
        Path library = build(planted.mock(), planted.fault());
        if (!planted.refusal().isEmpty()) {
            assertThatThrownBy(() -> export(library, planted.trace()))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining(planted.refusal());
            return;
        }
        // A busy machine must not use up the time that the test allows itself.
        Path source = Files.writeString(
                folder.resolve("test.c"),
                export(library, planted.trace()).replace("time(NULL) + 20", "time(NULL) + 600"));
        Path program = folder.resolve("test");
        cc("-pthread", "-rdynamic", "-o", program, source, "-Wl,--no-as-needed", library);

        Tool broken = Tool.run(List.of(program.toString()));
        assertThat(broken.status()).as(broken.output()).isOne();

        // As exported, the test of a mended race would go on looking for a minute.
        build(planted.mock(), "NONE");
        Files.writeString(
                source,
                Files.readString(source)
                        .replace("" + Integer.MAX_VALUE, "3")
                        .replace("(round < 5000 || leader)", "round < 100"));
        cc("-pthread", "-rdynamic", "-o", program, source, "-Wl,--no-as-needed", library);
        assertThat(Tool.run(List.of(program.toString())).output().lines()).contains("passed");
    }

    private static String export(Path library, String trace) {
        try (Target target = new LibraryFactory().open(List.of(library.toString()))) {
            Failure failure =
                    (Failure) new TraceChecker(target, target.descriptor().level(), new Coverage())
                            .judge(TraceParser.parse(trace).numbered(), Depth.DEEP);
            return Export.of(failure, target.descriptor(), "");
        }
    }

    private Path build(Mock mock, String fault) {
        Path library = folder.resolve("libmock.so");
        cc("-shared", "-fPIC", "-O1", "-DLOCK=MUTEX", "-DFAULT=" + fault, "-o", library, mock.source);
        return library;
    }

    private static void cc(Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of("cc", "-Wall", "-Wextra", "-Werror", "-I" + NATIVE.resolve("main/c/include")));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Tool cc = Tool.run(command);
        assertThat(cc.status()).as(cc.output()).isZero();
    }
}
