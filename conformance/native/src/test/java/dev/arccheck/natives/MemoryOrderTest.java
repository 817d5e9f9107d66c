package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver on runtimes that were compiled with {@code -fsanitize=thread}. */
@EnabledOnOs(OS.LINUX)
class MemoryOrderTest {
    private static final String TWO_RELEASES =
            "alloc a; retain a; parallel { thread { release a }; thread { release a } }";
    private static final String LEAVES_ONE =
            "alloc a; retain a x2; parallel { thread { release a }; thread { release a } }";
    private static final String LOAD_AGAINST_RELEASE =
            "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }";
    private static final String TWO_RETAINS = "alloc a; parallel { thread { retain a }; thread { retain a } }";
    private static final String CROSS_COMPILER = "aarch64-linux-gnu-gcc";

    /** This machine's own scheduler, and the one that other processors get. */
    private static final List<Path> DRIVERS = List.of(Libraries.DRIVER, Libraries.driver("-DTRANSLATES=0"));

    private final Coverage coverage = new Coverage();

    private Verdict judge(Target target, String trace) {
        return new TraceChecker(target, Level.ARC, coverage).judge(TraceParser.parse(trace), Depth.QUICK);
    }

    private static void withEachDriver(String fault, String lock, String habit, Consumer<Target> test) {
        Path library = Libraries.instrumented("cc", fault, lock, habit);
        for (Path driver : DRIVERS) {
            try (Target target = LibraryFactory.open(driver, library)) {
                test.accept(target);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MUTEX, PLAIN",
        "BARE_SPIN, USES_FENCES",
        "MUTEX, COUNTS_UNDER_LOCK",
        "YIELD, COUNTS_UNDER_LOCK",
        "SEMAPHORE, COUNTS_UNDER_LOCK"
    })
    void aCorrectRuntimePasses(String lock, String habit) {
        withEachDriver("NONE", lock, habit, target -> {
            long before = coverage.of(Rule.ORDER_DEALLOC);
            for (String trace : List.of(TWO_RELEASES, LEAVES_ONE, LOAD_AGAINST_RELEASE)) {
                assertThat(judge(target, trace)).isEqualTo(new Verdict.Passed());
            }
            assertThat(coverage.of(Rule.ORDER_DEALLOC)).isGreaterThan(before);
        });
        assertThat(coverage.toleratedRaces()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "RELEASES_RELAXED, MUTEX, PLAIN, release order on thread 1",
        "DEALLOCS_WITHOUT_ACQUIRE, MUTEX, PLAIN, acquire order on thread",
        "UNLOCKS_RELAXED, YIELD, COUNTS_UNDER_LOCK, release order on thread 1"
    })
    void aMissingOrderIsNamed(String fault, String lock, String habit, String missing) {
        withEachDriver(fault, lock, habit, target -> {
            for (String trace : List.of(TWO_RELEASES, LEAVES_ONE)) {
                Failure failure = (Failure) judge(target, trace);

                assertThat(failure.rule()).isEqualTo(Rule.ORDER_DEALLOC);
                assertThat(failure.violation().actual()).contains("missing: " + missing);
            }
        });
    }

    @Test
    void aMissingOrderIsNotBlamedOnAddresses() {
        withEachDriver("RELEASES_RELAXED", "MUTEX", "PLAIN", target -> {
            Failure failure = (Failure) new TraceChecker(target, Level.ARC, coverage, true)
                    .judge(TraceParser.parse(TWO_RELEASES), Depth.QUICK);

            assertThat(failure.rule()).isEqualTo(Rule.ORDER_DEALLOC);
            assertThat(failure.exploration().dependsOnAddresses()).isFalse();
        });
    }

    @Test
    void dataUnderALockThatOrdersNothingFails() {
        withEachDriver("UNLOCKS_RELAXED", "YIELD", "PLAIN", target -> {
            Failure failure =
                    (Failure) judge(target, "alloc a; parallel { thread { initWeak v a }; thread { initWeak w a } }");

            assertThat(failure.rule()).isEqualTo(Rule.ORDER_DATA_RACE);
            assertThat(failure.violation().actual()).contains("missing: release order on thread");
        });
    }

    @Test
    void aLostUpdateIsFoundThroughTheHooks() {
        withEachDriver(
                "RETAINS_UNATOMICALLY",
                "MUTEX",
                "PLAIN",
                target -> assertThat(judge(target, TWO_RETAINS))
                        .isInstanceOfSatisfying(
                                Failure.class,
                                failure -> assertThat(failure.exploration().switches())
                                        .hasSize(1)));
    }

    @Test
    @EnabledOnOs(architectures = "amd64")
    void theRuleIsUnsupportedWhereNoOrderCanBeSeen() {
        for (Path library : List.of(
                Libraries.build("NONE", "MUTEX"),
                Libraries.instrumented("cc", "NONE", "MUTEX", "RELEASES_IN_ASSEMBLY"))) {
            try (Target target = Libraries.open(library)) {
                assertThat(target.descriptor().lacks(Rule.ORDER_DEALLOC)).contains("memory-order");
                assertThat(judge(target, TWO_RELEASES)).isEqualTo(new Verdict.Passed());
            }
        }
    }

    @Test
    void withoutSteppingAnOrdinaryBuildHasNoRaces() {
        try (Target target = LibraryFactory.open(DRIVERS.get(1), Libraries.build("NONE", "MUTEX"))) {
            assertThat(judge(target, TWO_RELEASES)).isEqualTo(new Verdict.Unsupported("threads"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"thread", "address"})
    void aLibraryThatIsLinkedWithASanitizerIsRefused(String sanitizer) {
        Path library = Libraries.build("NONE", "MUTEX", "-fsanitize=" + sanitizer);

        assertThatThrownBy(() -> Libraries.open(library))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("san.so", "leave that flag out when you link");
    }

    @Test
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_QEMU",
            matches = "1",
            disabledReason = "needs qemu-user and " + CROSS_COMPILER)
    void racesRunOnArm64() {
        Path driver = Libraries.driverFrom(List.of(CROSS_COMPILER));
        Map<String, String> traces = Map.of(
                "RELEASES_RELAXED",
                TWO_RELEASES,
                "LOADS_WITHOUT_LOCK",
                LOAD_AGAINST_RELEASE,
                "RETAINS_UNATOMICALLY",
                TWO_RETAINS);
        Function<String, Target> emulated = fault -> ProtocolTarget.open(new Launch(
                "qemu",
                List.of(
                        "qemu-aarch64",
                        "-L",
                        "/usr/aarch64-linux-gnu",
                        driver.toString(),
                        Libraries.instrumented(CROSS_COMPILER, fault, "MUTEX", "PLAIN")
                                .toString()),
                Duration.ofMinutes(1),
                Duration.ofMinutes(1)));

        try (Target correct = emulated.apply("NONE")) {
            traces.forEach((fault, trace) -> {
                assertThat(judge(correct, trace)).isEqualTo(new Verdict.Passed());
                try (Target faulty = emulated.apply(fault)) {
                    assertThat(judge(faulty, trace)).as(fault).isInstanceOf(Failure.class);
                }
            });
        }
    }
}
