package dev.arccheck.natives;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.natives.protocol.Tool;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The public header, through the adapter in {@code examples/c}. */
@EnabledOnOs(OS.LINUX)
class AdapterTest {
    private static final Path ROOT = Path.of(System.getProperty("arccheck.root"));
    private static final Path EXAMPLE = ROOT.resolve("examples/c");

    @TempDir
    Path folder;

    /** The example, with one piece of its text replaced. */
    private Target example(String file, String text, String replacement, String... flags) throws IOException {
        for (String name : List.of("tiny.h", "tiny.c", "adapter.c")) {
            String source = Files.readString(EXAMPLE.resolve(name));
            assertThat(!name.equals(file) || source.contains(text))
                    .as("%s has %s", file, text)
                    .isTrue();
            Files.writeString(folder.resolve(name), name.equals(file) ? source.replace(text, replacement) : source);
        }
        return Libraries.adapter(
                folder.resolve("adapter.c"),
                Stream.concat(Stream.of("-Wno-error", folder.resolve("tiny.c").toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    /** The lines that the guide's diff takes out, or puts in. */
    private static String mend(char sign) throws IOException {
        String guide = Files.readString(ROOT.resolve("docs/adapters.md"));
        return guide.substring(guide.indexOf("```diff"))
                .lines()
                .skip(1)
                .takeWhile(line -> !line.equals("```"))
                .filter(line -> line.charAt(0) == ' ' || line.charAt(0) == sign)
                .map(line -> line.substring(1))
                .collect(joining("\n"));
    }

    @Test
    void theGuideShowsTheExamplesAdapter() throws IOException {
        assertThat(Files.readString(ROOT.resolve("docs/adapters.md")))
                .contains(Files.readString(EXAMPLE.resolve("adapter.c")));
    }

    @Test
    @EnabledOnOs(architectures = "amd64")
    void theExampleFailsOnlyInARace() {
        try (Target target = Libraries.adapter(
                EXAMPLE.resolve("adapter.c"), EXAMPLE.resolve("tiny.c").toString())) {
            assertThat(target.descriptor().claim())
                    .isEqualTo(Claim.arc(
                            Deviation.SILENT_WEAK_STORES,
                            Deviation.NO_DYING_STORES,
                            Deviation.NO_WEAK_COPIES,
                            Deviation.NO_WEAK_MOVES));
            assertThat(target.descriptor().lacks(Rule.WEAK_STORE)).contains("a contract without silent-weak-stores");
            assertThat(Runs.brokenByGeneration(target, 200)).isEmpty();
            assertThat(Runs.firstFailedRace(target, 200)
                            .orElseThrow()
                            .exploration()
                            .switches()
                            .get(0)
                            .where())
                    .contains("tiny_");
        }
    }

    @Test
    void mendedAsTheGuideSaysItPassesWithItsOrdersChecked() throws IOException {
        try (Target target = example("tiny.c", mend('-'), mend('+'), "-fsanitize=thread")) {
            assertThat(target.descriptor().has(Capability.MEMORY_ORDER)).isTrue();
            assertThat(Runs.firstFailedRace(target, 100)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "adapter->retain = retain; # # must set allocate, retain and release",
                "adapter->weak_load = weak_load; # # sets weak_init, so it must set weak_load too",
                "arccheck_dealloc(object); # # with a call of arccheck_dealloc",
                "arccheck_dealloc(object); # arccheck_dealloc(&object); # another pointer",
                "return tiny_retain(object); # tiny_retain(object); return NULL; # retain did not return its argument",
                "return tiny_retain(object); # return object; # deallocated while it was still owned",
                "tiny_release(object); # (void)*(volatile char *)object; tiny_release(object); # declare ARCCHECK_NO_NIL_COUNTS",
                "ARCCHECK_SILENT_WEAK_STORES | # # declare ARCCHECK_SILENT_WEAK_STORES",
                "return tiny_weak_get(slot); # return ((tiny_weak *)slot)->object; # weak_load did not give a new reference",
                "*(tiny_weak *)slot = (tiny_weak){0}; # # alloc a; initWeak w a; loadWeakRetained w;",
                "return tiny_new(destroy); # return tiny_make(destroy); # could not compile",
                "return tiny_new(destroy); # void *tiny_make(void); return tiny_make(); # undefined symbol: tiny_make",
                "arccheck_describe # describe # does not define arccheck_describe",
                "adapter->retain = retain; # adapter->retain = retain; adapter->objc4 = \"1.0\"; # is not one of",
                "adapter->retain = retain; # adapter->retain = retain; adapter->count_limit = 3; # at least 100"
            })
    void aMistakeInAnAdapterIsNoFinding(String text, String replacement, String reason) {
        assertThatThrownBy(() -> example("adapter.c", text, requireNonNullElse(replacement, ""))
                        .close())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aBuiltAdapterIsCheckedAndFindsTheLibraryThatItLinks() throws IOException {
        Path library = Files.createDirectory(folder.resolve("my libs")).resolve("libtiny.so");
        assertThat(Tool.run(List.of(
                                "cc",
                                "-shared",
                                "-fPIC",
                                "-o",
                                library.toString(),
                                EXAMPLE.resolve("tiny.c").toString()))
                        .status())
                .isZero();

        try (Target target = Libraries.adapter(EXAMPLE.resolve("adapter.c"), "-L" + library.getParent(), "-ltiny")) {
            assertThat(Runs.of(target, "alloc a; initWeak w a; release a; loadWeakRetained w")
                            .broken())
                    .isEmpty();
        }
    }
}
