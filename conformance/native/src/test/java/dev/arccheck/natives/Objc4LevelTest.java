package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.natives.protocol.Tool;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The exact model against a port in C, through the adapter and the protocol. */
@EnabledOnOs(OS.LINUX)
class Objc4LevelTest {
    private static Target port(String fault) {
        return Libraries.adapter(Libraries.resource("port.c"), "-DFAULT=" + fault);
    }

    @Test
    void aFaithfulPortPasses() {
        try (Target target = port("NONE")) {
            assertThat(target.descriptor().claim()).isEqualTo(Claim.objc4(Profile.DEFAULT));
            assertThat(Runs.brokenByGeneration(target, 500)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "COUNTS_ONE_SHORT | count.exact | alloc a; retainCount a",
                "DRAINS_OLDEST_FIRST | pool.order | push p; alloc a; alloc b; autorelease a; autorelease b; pop p",
                "HAS_NO_PLACEHOLDER | pool.placeholder | push p",
                "NEVER_HANDS_OFF | class.custom-rr | push p; alloc a custom; autoreleaseReturnValue a; retainAutoreleasedReturnValue a",
                "IS_SILENT_ON_OVERRELEASE | count.overrelease | alloc a; onDealloc a { misuse release a }; release a",
                "IS_SILENT_ON_WEAK_ERROR | weak.error | alloc a; alloc b; initWeak w a; misuse overwriteWeak w b; release a; destroyWeak w",
                "DESTROY_CLEARS_SLOT | weak.raw-slot | alloc a; initWeak w a; destroyWeak w; peekWeak w",
                "LOAD_BYPASSES_OVERRIDE | class.custom-rr | alloc a custom; initWeak w a; loadWeakRetained w x3",
                "STORE_SKIPS_INITIALIZE | class.initialize | alloc a uninitialized; onInitialize a { alloc b }; initWeak w a",
                "NEVER_ABORTS | weak.refusal | alloc a; onDealloc a { initWeak w a }; release a"
            })
    void aDifferenceFromObjc4IsFound(String fault, String rule, String text) {
        try (Target target = port(fault)) {
            Verdict verdict =
                    new TraceChecker(target, Level.OBJC4, new Coverage()).judge(TraceParser.parse(text), Depth.QUICK);

            assertThat(verdict)
                    .isInstanceOfSatisfying(
                            Failure.class, failure -> assertThat(failure.rule()).hasToString(rule));
        }
    }

    /** 940.4 has the exports of 951.1, and lacks its complaint about an unregistered weak reference. */
    @ParameterizedTest
    @CsvSource({"Weak reference at %p, none", "which is not in the weak references table, 951.1:x86_64"})
    @EnabledOnOs(architectures = "amd64")
    void aLibraryIsComparedWith951OnlyIfItHasItsMessage(String message, String release, @TempDir Path folder)
            throws IOException {
        Path source = Files.writeString(
                folder.resolve("objc.c"),
                "int _objc_supportsLazyRealization; const char *objc_loadWeakRetained(void) { return \"" + message
                        + "\"; }");
        Path library = Libraries.compile(List.of(source.toString()));
        String program = folder.resolve("release").toString();
        Libraries.cc(
                "-D_GNU_SOURCE",
                "-Isrc/main/c",
                "-Isrc/main/c/include",
                "-ffunction-sections",
                "-fdata-sections",
                "-Wl,--gc-sections",
                "-o",
                program,
                Libraries.resource("objc4_release.c").toString());

        assertThat(Tool.run(List.of(program, library.toString())).output()).startsWith(release);
    }
}
