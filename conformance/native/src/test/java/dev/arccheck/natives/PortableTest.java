package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver as it is built for a system without Linux or glibc. */
@EnabledOnOs(OS.LINUX)
class PortableTest {
    private static final Path DRIVER = Libraries.driverFrom(List.of("cc"), true);

    private static Target mock(String fault) {
        return LibraryFactory.open(DRIVER, Libraries.build(fault, "MUTEX"));
    }

    @Test
    void aCorrectRuntimePassesAndWhatCannotBeSeenIsUnsupported() {
        try (Target target = mock("NONE")) {
            assertThat(Runs.brokenByGeneration(target, 200)).isEmpty();
            assertThat(target.descriptor().capabilities())
                    .doesNotContain(Capability.THREADS, Capability.HEAP_ACCOUNTING, Capability.STACKS);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        LOADS_DYING  | alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a | WEAK_NIL_AFTER_DEALLOC
        MOVE_ABORTS  | alloc a; initWeak w a; moveWeak x w | RUN_NO_CRASH
        MOVE_CRASHES | alloc a; initWeak w a; moveWeak x w | RUN_NO_CRASH
        MOVE_EXITS   | alloc a; initWeak w a; moveWeak x w | RUN_NO_CRASH
        """)
    void aDefectIsFoundAndTheNextRunStartsAfresh(String fault, String trace, Rule rule) {
        try (Target target = mock(fault)) {
            assertThat(Runs.of(target, trace).broken()).contains(rule);
            assertThat(Runs.of(target, "alloc a; release a").broken()).isEmpty();
        }
    }

    @Test
    void aCallThatNeverReturnsIsAHang() {
        Path library = AdapterSource.compile(Libraries.resource("counting.c"), List.of("-DQUIRK=SPINS_FOR_GOOD"));
        try (Target target = LibraryFactory.open(DRIVER, library)) {
            assertThat(Runs.of(target, "alloc a; retain a x2").broken()).contains(Rule.RUN_NO_HANG);
        }
    }

    @Test
    void aPortOfObjc4IsComparedWithTheExactModel() {
        Path library = AdapterSource.compile(Libraries.resource("port.c"), List.of("-DFAULT=NONE"));
        try (Target target = LibraryFactory.open(DRIVER, library)) {
            assertThat(target.descriptor().level()).isEqualTo(Level.OBJC4);
            assertThat(Runs.brokenByGeneration(target, 200)).isEmpty();
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "ARCCHECK_OBJFW", matches = ".+", disabledReason = "needs Debian's ObjFW")
    void itFindsObjFwsDefectsThatNeedNoCheckOfTheHeap() {
        Path library = Path.of(System.getProperty("arccheck.root"))
                .resolve(System.getenv("ARCCHECK_OBJFW"))
                .resolve("trixie/libobjfw.so.1");
        try (Target target = LibraryFactory.open(DRIVER, library)) {
            assertThat(Runs.brokenByGeneration(target, 60)).contains(Rule.RUN_NO_HANG, Rule.LIFE_ONCE, Rule.WEAK_STORE);
        }
    }

    @ParameterizedTest
    @CsvSource({"aarch64-macos, 0x0100000c", "x86_64-macos, 0x01000007"})
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_ZIG",
            matches = ".+",
            disabledReason = "needs zig, which has macOS's headers: set ARCCHECK_ZIG to it")
    void aMacGetsItUnasked(String system, int processor) throws IOException {
        Path driver = Libraries.driverFrom(List.of(System.getenv("ARCCHECK_ZIG"), "cc", "-target", system));

        ByteBuffer header = ByteBuffer.wrap(Files.readAllBytes(driver)).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(header.getInt()).as("Mach-O's magic number").isEqualTo(0xfeedfacf);
        assertThat(header.getInt()).isEqualTo(processor);
    }

    @Test
    void onlyAMacHasLibrariesThatAreNoFiles() {
        assertThat(Platform.MAC.mayHaveCached(Path.of("/usr/lib/libobjc.A.dylib")))
                .isTrue();
        assertThat(Platform.MAC.mayHaveCached(Path.of("libobjc.A.dylib"))).isFalse();
        assertThat(Platform.ELF.mayHaveCached(Path.of("/usr/lib/libobjc.so"))).isFalse();
    }
}
