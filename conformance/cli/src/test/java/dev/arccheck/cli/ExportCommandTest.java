package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.cli.export.Export;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.natives.protocol.Tool;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ExportCommandTest {
    private static final Path INCLUDE = Run.TOUR.resolve("../../conformance/native/src/main/c/include");

    @TempDir
    Path folder;

    private Tool buildAndRun(String test, Object... inputs) throws IOException {
        Path source = Files.writeString(folder.resolve("test.c"), test);
        Path program = folder.resolve("test");
        Tool cc = Tool.run(Stream.concat(
                        Stream.of("cc", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, source),
                        Stream.of(inputs))
                .map(Object::toString)
                .toList());
        assertThat(cc.status()).as(cc.output()).isZero();
        return Tool.run(List.of(program.toString()));
    }

    private Tool runOn(String test, Path tiny) throws IOException {
        return buildAndRun(test, TinyDefect.ADAPTER, tiny, "-I" + INCLUDE, "-I" + TinyDefect.EXAMPLE);
    }

    @ParameterizedTest
    @CsvSource({
        "DANGLING, Segmentation fault",
        "HANG, a call does not return",
        "LEAK, leaves blocks allocated",
        "WRONG_RESULT, expected nil",
        "EARLY_DEALLOC, a stays alive"
    })
    void theTestFailsUntilTheDefectIsMended(TinyDefect defect, String message) throws IOException {
        String test = defect.run("export", folder).exits(0).out();
        Tool broken = runOn(test, folder.resolve("tiny.c"));
        assertThat(broken.status()).isOne();
        assertThat(broken.output()).contains(message);
        assertThat(runOn(test, TinyDefect.EXAMPLE.resolve("tiny.c")).status()).isZero();
    }

    @Test
    void aRaceFindsItsOwnPlaceToSwitch() throws IOException {
        String test = TinyDefect.RACE.run("export", folder).exits(0).out();
        assertThat(test).contains("loops on real threads");
        assertThat(runOn(test, folder.resolve("tiny.c")).status()).isOne();
    }

    @Test
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_OBJFW",
            matches = ".+",
            disabledReason = "it needs Debian's ObjFW: see docs/native.md")
    void theBuildLineOfAHangThatDependsOnAddressesWorks() throws IOException {
        Path trace = Files.writeString(
                folder.resolve("a.trace"), "alloc a; alloc b; setAssociated a k b retain; release b; release a");
        String test = Run.of("export", Path.of(System.getenv("ARCCHECK_OBJFW"), "trixie", "libobjfw.so.1"), trace)
                .exits(0)
                .out();
        assertThat(test).contains("depends on addresses", "objc_setAssociatedObject(the_a.id, &the_k, the_b.id");
        Files.writeString(folder.resolve("test.c"), test);
        String build = test.replaceFirst("(?s).*?\n//     (cc [^\n]*).*", "$1");
        assertThat(Tool.run(List.of("sh", "-c", "cd \"$0\" && " + build + " && ./test", folder.toString()))
                        .output())
                .contains("a call does not return");
    }

    @Test
    void thereIsNothingToExportOfAPassOrOfAJvmRuntime() throws IOException {
        Path trace = Files.writeString(folder.resolve("a.trace"), "alloc a");
        Run.of("export", "reference", trace).isRefusal("shared library or an adapter");
        Run.of("export", TinyDefect.ADAPTER, "--cflags", TinyDefect.EXAMPLE.resolve("tiny.c"), trace)
                .isRefusal("passes on");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ObjFW", "ObjFW runtime", "GNUstep libobjc2", "objc4", "GObject", "Swift"})
    void eachBuiltInAdapterCompilesAsPartOfATest(String runtime) throws IOException {
        Trace trace = TraceParser.parse("""
    alloc a ivars; allocBeside b a custom; byref v; stackBlock c v; setProperty a c copy; release v
    onDestruct a { setStruct s b }
    parallel { thread { getStruct s }; thread { release a } }""").numbered();
        Event.End end = new Event.End(0, Outcome.CRASHED, "");
        Failure crash = new Failure(
                trace, new Violation(Rule.RUN_NO_CRASH, 0, new Breach.BadEnd(end)), List.of(end), Exploration.of(1));
        Path source = Files.writeString(
                folder.resolve("test.c"), Export.of(crash, new Descriptor(runtime, Claim.arc(), Set.of(), true), ""));
        Tool cc = Tool.run(List.of("cc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", source.toString()));
        assertThat(cc.status()).as(cc.output()).isZero();
    }

    /** The set-up loads a reference that a thread gives up, which the clean-up must not give up again. */
    @Test
    void aRaceThatIsMendedPasses() throws IOException {
        String race =
                "alloc a; initWeak w a; loadWeakRetained w; release a; parallel { thread { release a }; thread { loadWeakRetained w } }";
        Path tiny = TinyDefect.EXAMPLE.resolve("tiny.c");
        // As exported, it would loop for a minute.
        String test = Run.of(
                        "export",
                        TinyDefect.ADAPTER,
                        "--cflags",
                        tiny,
                        Files.writeString(folder.resolve("a.trace"), race))
                .exits(0)
                .out()
                .replace("time(NULL) + 20", "time(NULL) + 1");
        String mended = Files.readString(tiny)
                .replace(
                        "if (count > 0)\n        object->count++;",
                        "while (count > 0 && !atomic_compare_exchange_weak(&object->count, &count, count + 1)) {}");
        assertThat(runOn(test, Files.writeString(folder.resolve("tiny.c"), mended))
                        .output())
                .startsWith("passed");
    }
}
