package dev.arccheck.natives;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The C driver on traces with threads. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "the scheduler needs Linux on x86-64")
class SchedulerTest {
    private static final String LOAD_AGAINST_RELEASE =
            "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }";
    private static final String TWO_RETAINS = "alloc a; parallel { thread { retain a }; thread { retain a } }";

    static String withSchedule(String trace, String schedule) {
        return trace.substring(0, trace.length() - 1) + "; schedule " + schedule + " }";
    }

    @ParameterizedTest
    @ValueSource(strings = {"MUTEX", "YIELD", "FUTEX", "BARE_SPIN", "SEMAPHORE"})
    void aCorrectRuntimePassesWithBothResultsHoweverItWaits(String lock) {
        try (Target target = Libraries.mock("NONE", lock)) {
            Runs runs = Runs.of(target, LOAD_AGAINST_RELEASE);

            assertThat(runs.broken()).isEmpty();
            assertThat(runs.histories())
                    .anyMatch(history -> history.contains(new Event.Return(2, "a")))
                    .anyMatch(history -> history.contains(new Event.Return(2, "nil")));
        }
    }

    @Test
    void aCorrectRuntimePassesWithTwoPreemptions() {
        try (Target target = Libraries.mock("NONE")) {
            String trace =
                    "alloc a; initWeak w a; parallel { thread { storeWeak w nil }; thread { loadWeakRetained w } }";
            Runs deep = Runs.of(target, trace, Depth.DEEP);

            assertThat(deep.broken()).isEmpty();
            List<List<Event>> quick = Runs.of(target, trace).histories();
            assertThat(deep.histories()).hasSizeGreaterThan(quick.size());

            List<List<Event>> different = quick.stream().distinct().toList();
            assertThat(deep.histories().stream()
                            .distinct()
                            .limit(different.size())
                            .toList())
                    .isEqualTo(different);
        }
    }

    @Test
    void aLostUpdateIsFoundAndItsSwitchIsNamed() {
        try (Target target = Libraries.mock("RETAINS_UNATOMICALLY")) {
            Runs runs = Runs.of(target, TWO_RETAINS);

            assertThat(runs.broken()).isPresent();
            Exploration.Switch only = runs.exploration().switches().get(0);
            assertThat(runs.exploration().switches()).hasSize(1);
            assertThat(only.where()).matches("root_retain\\+0x\\p{XDigit}+");
            assertThat(runs.last().get(only.position() - 1))
                    .isInstanceOf(Event.Call.class)
                    .returns(only.thread(), Event::thread);
        }
    }

    private static void assertLostUpdateIsFound(Path library) {
        try (Target target = Libraries.open(library)) {
            Runs runs = Runs.of(target, TWO_RETAINS);

            assertThat(runs.broken()).isPresent();
            assertThat(runs.exploration().switches().get(0).where()).startsWith("root_retain+0x");
        }
    }

    @Test
    void aRaceIsFoundBehindAChainOfForwardingLibraries() {
        Path library = Libraries.build("RETAINS_UNATOMICALLY", "MUTEX");
        for (int i = 0; i < 6; i++) {
            library = Libraries.forwarder(library, library);
        }
        // Every other entry point comes from a correct library, so none of them leads to the faulty one.
        assertLostUpdateIsFound(Libraries.forwarder(library, library, Libraries.build("NONE", "MUTEX")));
    }

    @Test
    void aRaceIsFoundInALibraryThatIsOnlyOpenedDuringSetUp() {
        assertLostUpdateIsFound(Libraries.forwarder(
                Libraries.build("RETAINS_UNATOMICALLY", "MUTEX"), Libraries.build("NONE", "MUTEX")));
    }

    @Test
    void aRaceIsFoundInASecondExecutableSegment() {
        assertLostUpdateIsFound(Libraries.build(
                "RETAINS_UNATOMICALLY", "MUTEX", "-DSECOND_SEGMENT", "-Wl,--section-start=far=0x400000"));
    }

    @Test
    void aRaceIsFoundLateInALoop() {
        assertLostUpdateIsFound(Libraries.build("RETAINS_BADLY_THE_HUNDREDTH_TIME", "MUTEX"));
    }

    @Test
    void aCorrectRuntimePassesBehindAForwardingLibrary() {
        Path inner = Libraries.build("NONE", "MUTEX");
        try (Target target = Libraries.open(Libraries.forwarder(inner, inner))) {
            assertThat(Runs.of(target, TWO_RETAINS, Depth.DEEP).broken()).isEmpty();
        }
    }

    @Test
    void whatAnotherThreadAllocatesIsNotTakenForTheObject() {
        try (Target target = Libraries.mock("NONE")) {
            String trace = "alloc a; parallel { thread { alloc b }; thread { initWeak w a } }";

            assertThat(Runs.of(target, trace).broken()).isEmpty();
        }
    }

    @Test
    void theWeakLoadHookSendsAMessageAsNsObjectsDoes() {
        try (Target target = Libraries.withHabit("USES_WEAK_LOAD_HOOK")) {
            assertThat(Runs.of(target, LOAD_AGAINST_RELEASE).broken()).isEmpty();
        }
    }

    @Test
    void theLaterTurnsOfALoopThatOnlyWaitsLeaveNothingUndecided() {
        try (Target target = Libraries.mock("NONE", "BARE_SPIN")) {
            String trace = "initWeak w nil; parallel { thread { loadWeakRetained w }; thread { loadWeakRetained w } }";

            assertThat(Runs.of(target, trace, Depth.DEEP).broken()).isEmpty();
        }
    }

    @Test
    void aDefectThatNeedsTwoPreemptionsIsFoundOnlyByADeepRunAndThenReplays() {
        try (Target target = Libraries.mock("RETAINS_BADLY_WHEN_OVERTAKEN")) {
            Runs deep = Runs.of(target, TWO_RETAINS, Depth.DEEP);

            assertThat(Runs.of(target, TWO_RETAINS).broken()).isEmpty();
            assertThat(deep.broken()).isPresent();
            assertThat(deep.exploration().switches()).hasSize(2);
            String saved = withSchedule(TWO_RETAINS, deep.exploration().schedule());
            assertThat(Runs.of(target, saved).histories()).isEqualTo(List.of(deep.last()));
        }
    }

    @Test
    void aSavedScheduleGivesTheSameHistoryAtOnceInEachNewProcess() {
        Runs found;
        try (Target target = Libraries.mock("LOADS_WITHOUT_LOCK")) {
            found = Runs.of(target, LOAD_AGAINST_RELEASE);
        }
        assertThat(found.broken()).contains(Rule.MEMORY_NO_USE_AFTER_FREE);

        String saved = withSchedule(LOAD_AGAINST_RELEASE, found.exploration().schedule());
        for (int i = 0; i < 10; i++) {
            try (Target target = Libraries.mock("LOADS_WITHOUT_LOCK")) {
                assertThat(Runs.of(target, saved).histories()).isEqualTo(List.of(found.last()));
            }
        }
    }

    @Test
    void aScheduleThatNoLongerFitsGivesWayToASearch() {
        try (Target original = Libraries.mock("LOADS_WITHOUT_LOCK");
                Target rebuilt = Libraries.mock("LOADS_WITHOUT_LOCK", "MUTEX", "-O0");
                Target mended = Libraries.mock("NONE")) {
            String schedule =
                    Runs.of(original, LOAD_AGAINST_RELEASE).exploration().schedule();

            for (String words : List.of(schedule, "1/1/objc_release+0x1/1/2", "another scheduler's words")) {
                String saved = withSchedule(LOAD_AGAINST_RELEASE, words);
                assertThat(Runs.of(rebuilt, saved).broken()).contains(Rule.MEMORY_NO_USE_AFTER_FREE);
                assertThat(Runs.of(mended, saved).broken()).isEmpty();
            }
        }
    }

    @Test
    void aSavedScheduleSaysHowDeepToSearchAgain() {
        try (Target target = Libraries.mock("RETAINS_BADLY_WHEN_OVERTAKEN")) {
            String once = "0/0/fork/1/2 2/1/gone+0x1/1/1";
            assertThat(Runs.of(target, withSchedule(TWO_RETAINS, once), Depth.DEEP)
                            .broken())
                    .isEmpty();
            assertThat(Runs.of(target, withSchedule(TWO_RETAINS, once + " 1/1/gone+0x2/1/2"), Depth.DEEP)
                            .broken())
                    .isPresent();
        }
    }

    @Test
    void aSearchThatIsStoppedEarlyIsNoPass() {
        try (Target target = Libraries.mock("NONE")) {
            Coverage coverage = new Coverage();
            TraceChecker judge = new TraceChecker(target, Level.ARC, coverage);
            Trace trace = TraceParser.parse(TWO_RETAINS);

            assertThat(judge.judge(ValidTrace.of(trace), Depth.DEEP, tried -> false))
                    .isInstanceOf(Verdict.Inconclusive.class);
            assertThat(coverage.of(Coverage.Count.INTERLEAVINGS)).isEqualTo(1);
            assertThat(judge.judge(trace, Depth.QUICK)).isEqualTo(new Verdict.Passed());
        }
    }

    @Test
    void aDeadlockInAThreadIsAHang() {
        try (Target target = Libraries.mock("RELEASES_UNDER_LOCK")) {
            Runs runs = Runs.of(target, """
                    alloc a; alloc b; setAssociated a k b retain; release b; initWeak w a
                    parallel { thread { setAssociated a k nil retain }; thread { loadWeakRetained w } }
                    """);

            assertThat(runs.broken()).contains(Rule.RUN_NO_HANG);
            assertThat(runs.end().detail()).isEqualTo("every thread waits for another");
        }
    }

    /** An {@code expect} runs no code of the runtime, so the only points are those between calls. */
    @Test
    void everyOrderOfThreeThreadsIsTriedOnceWithEachSinglePreemption() {
        try (Target target = Libraries.mock("NONE")) {
            Runs runs = Runs.of(target, """
                    alloc a
                    parallel { thread { expect live a; expect live a }; thread { expect live a }; thread { expect live a } }
                    """);

            assertThat(runs.histories().stream().map(SchedulerTest::orderOfThreads))
                    .containsExactlyInAnyOrder(
                            "1123", "1132", "2113", "2311", "3112", "3211", "1213", "1231", "1312", "1321", "2131",
                            "3121");
        }
    }

    private static String orderOfThreads(List<Event> history) {
        return history.stream()
                .filter(event -> event instanceof Event.Call && event.thread() > 0)
                .map(event -> Integer.toString(event.thread()))
                .collect(joining());
    }

    @Test
    void aStructCanBeTornInsideMemcpy() {
        String race = "alloc a; parallel { thread { setStruct s a }; thread { getStruct s } }";
        try (Target faulty = Libraries.mock("COPIES_STRUCT_WITHOUT_LOCK");
                Target correct = Libraries.mock("NONE")) {
            assertThat(Runs.of(faulty, race).broken()).contains(Rule.PROPERTY_STRUCT);
            assertThat(Runs.of(correct, race).broken()).isEmpty();
        }
    }
}
