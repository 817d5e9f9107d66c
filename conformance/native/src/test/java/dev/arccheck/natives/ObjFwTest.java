package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Earlier;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Debian's unmodified ObjFW, 1.1.6 and 1.3. Once the variable is set, a missing library fails the tests. */
@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_OBJFW",
        matches = ".+",
        disabledReason = "needs Debian's ObjFW: run '.ci/objfw FOLDER', and set ARCCHECK_OBJFW to that folder")
@ParameterizedClass
@ValueSource(strings = {"bookworm-backports", "trixie"})
class ObjFwTest {
    private static final String RACE =
            "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }";

    private final Path folder;

    ObjFwTest(String suite) {
        folder = Path.of(System.getProperty("arccheck.root"))
                .resolve(System.getenv("ARCCHECK_OBJFW"))
                .resolve(suite);
    }

    private Target open() {
        return Libraries.open(folder.resolve("libobjfw.so.1"));
    }

    @Test
    void generationFindsItsKnownDefectsAndNothingElse() {
        try (Target target = open()) {
            assertThat(Runs.brokenByGeneration(target, 1_000))
                    .contains(
                            Rule.WEAK_NIL_AFTER_DEALLOC,
                            Rule.WEAK_STORE_DYING,
                            Rule.LIFE_ONCE,
                            Rule.RUN_NO_HANG,
                            Rule.WEAK_STORE)
                    .isSubsetOf(
                            Rule.WEAK_NIL_AFTER_DEALLOC,
                            Rule.WEAK_STORE_DYING,
                            Rule.LIFE_ONCE,
                            Rule.RUN_NO_HANG,
                            Rule.WEAK_STORE,
                            Rule.WEAK_LOAD,
                            Rule.MEMORY_NO_USE_AFTER_FREE);
        }
    }

    @Test
    void itsPropertiesAndBlocksPassTheStoredTracesButForTwoKnownDefects() {
        try (Target target = open()) {
            assertThat(StoredTraces.all().entrySet().stream()
                            .filter(stored -> stored.getKey().matches("(properties|blocks)/.*")
                                    && target.descriptor()
                                            .runnable(stored.getValue())
                                            .isPresent())
                            .filter(stored -> Runs.of(target, stored.getValue().toString())
                                    .broken()
                                    .isPresent())
                            .map(Map.Entry::getKey))
                    .containsExactly("blocks/weak.trace", "properties/old-value-sees-new.trace");
        }
    }

    /** Its setter holds the lock of its ivar's address while it releases the old value. */
    @Test
    void anObjectPlacedBesideAnotherSharesItsLock() {
        String race =
                "alloc a ivars; %s ivars; alloc c; setProperty a c retain; onDealloc c { setProperty b nil retain }; release c;"
                        + "parallel { thread { setProperty a nil retain } }";
        try (Target target = open()) {
            assertThat(Runs.of(target, race.formatted("alloc b")).broken()).isEmpty();
            assertThat(Runs.of(target, race.formatted("allocBeside b a")).broken())
                    .contains(Rule.RUN_NO_HANG);
        }
    }

    @Test
    void itsWeakLoadIsReportedOnceInDeallocAndOnceAsARace() {
        List<Trace> traces = Stream.of(
                        "alloc a; initWeak w a; onDealloc a { copyWeak x w }; release a",
                        RACE.replace("loadWeakRetained", "copyWeak x"),
                        "alloc a; onDealloc a { retain a; release a }; release a")
                .map(TraceParser::parse)
                .toList();
        TargetSpec spec = NativeTargets.library("ObjFW", folder.resolve("libobjfw.so.1"));
        Result result = Check.run(spec, Options.defaults(), new Earlier(List.of(), traces), List.of());

        assertThat(result.failures()).hasSize(5);
        assertThat(result.causes())
                .extracting(cause -> cause.lead().rule())
                .containsExactly(Rule.WEAK_NIL_AFTER_DEALLOC, Rule.RACE_LINEARIZABLE, Rule.LIFE_ONCE);
    }

    @Test
    void aRaceThatItGetsRightPasses() {
        try (Target target = open()) {
            Runs runs = Runs.of(
                    target,
                    "alloc a; alloc b; initWeak w a; parallel { thread { storeWeak w b }; thread { copyWeak x w } }");

            assertThat(runs.broken()).isEmpty();
            assertThat(runs.histories()).hasSizeGreaterThan(2);
        }
    }

    @Test
    void itsWeakLoadRaceReplaysAHundredTimesOfAHundred() {
        Runs found;
        try (Target target = open()) {
            found = Runs.of(target, RACE);
        }
        assertThat(found.broken()).isPresent();

        String saved = SchedulerTest.withSchedule(RACE, found.exploration().schedule());
        for (int process = 0; process < 10; process++) {
            try (Target target = open()) {
                for (int run = 0; run < 10; run++) {
                    assertThat(Runs.of(target, saved).histories()).isEqualTo(List.of(found.last()));
                }
            }
        }
    }

    @Test
    void theBareRuntimeOfThisReleaseIsRefusedWithAdvice() {
        assertThatThrownBy(() -> Libraries.open(folder.resolve("libobjfwrt.so.1")))
                .isInstanceOf(SetupException.class)
                .hasMessageEndingWith("Check libobjfw instead");
    }
}
