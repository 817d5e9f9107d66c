package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The C driver on sequential traces, against a mock runtime with and without planted faults. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the driver needs Linux")
class DriverTest {
    private static final String EVERY_OPERATION = """
            alloc a ivars subclass; alloc b destructor; alloc c; tagged t
            retain a x300; release a x299; retain nil; retain t
            initWeak w a; storeWeak w b; copyWeak x w; moveWeak y x; destroyWeak x; initWeak x t
            push p; push q
            loadWeak w; loadWeakRetained y x3; autorelease b x3; retainAutorelease c
            retainAutoreleaseReturnValue c; retainAutoreleasedReturnValue c
            autoreleaseReturnValue c
            storeStrong v c; loadStrong v => c
            setIvar a strong b; setIvar a weak c; setIvar a unretained t; getIvar a weak => c; getIvar a strong => b
            setAssociated a null c copy; setAssociated a k b retainNonatomic; getAssociated a null => c
            removeAssociated a; getAssociated a k => nil
            pop p
            allocBeside e c customRetain uninitialized; retain e; setStruct s e; getStruct s => e
            alloc f destructor; onDestruct f { release e x2 }; release f; expect dead e
            onDealloc b { loadWeakRetained w => nil; alloc d; onDealloc d { expect dead b }; release d }
            release b; expect live b; release a x2; expect dead d
            """;

    @ParameterizedTest
    @CsvSource({"-UOBJFW, GNUstep libobjc2", "-DOBJFW, ObjFW runtime"})
    void aCorrectRuntimePassesEveryOperationOnBothHeaps(String exports, String name) {
        try (Target target = Libraries.mock("NONE", "MUTEX", exports)) {
            String text = EVERY_OPERATION
                    + (target.descriptor().supports(Op.LITERAL)
                            ? "literal l; classObject m; release l; initWeak z m"
                            : "");
            Runs runs = Runs.of(target, text);

            assertThat(target.descriptor().name()).isEqualTo(name);
            assertThat(runs.broken()).isEmpty();
            assertThat(runs.histories()).hasSize(2);
            assertThat(runs.last()).endsWith(new Event.Census(0, 0), Event.End.COMPLETED);

            Trace trace = TraceParser.parse(text);
            List<Op> used = trace.allSteps().stream()
                    .filter(Step.Call.class::isInstance)
                    .map(step -> ((Step.Call) step).op())
                    .toList();
            // releaseLoaded is valid only in a thread, so SearchTest has it.
            assertThat(List.of(Op.values()))
                    .filteredOn(op -> target.descriptor().supports(op) && op != Op.RELEASE_LOADED)
                    .isSubsetOf(used);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOADS_DYING           | weak.nil-after-dealloc   |                               | alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a
            DEALLOCS_TWICE        | life.once                |                               | alloc a; onDealloc a { retain a; release a }; release a
            LEAKS_WEAK_RECORDS    | memory.no-leak           |                               | alloc a; initWeak w a
            KEEPS_DESTROYED_SLOTS | memory.no-use-after-free | weak slot was accessed        | alloc a; initWeak w a; destroyWeak w
            KEEPS_CLEARED_SLOTS   | memory.no-use-after-free | weak slot was accessed        | alloc a; initWeak w a; storeWeak w nil
            READS_FREED_OBJECT    | memory.no-use-after-free | at object_dispose+0x          | alloc a; initWeak w a
            WRITES_FREED_RECORD   | memory.no-use-after-free | at drop_association+0x        | alloc a; alloc b; setAssociated a k b retain
            FREES_RECORD_TWICE    | memory.no-use-after-free | after it had been freed       | alloc a; alloc b; setAssociated a k b retain
            SKIPS_OVERRIDES       | class.custom-rr          |                               | alloc a customRetain; retain a
            MOVE_ABORTS           | run.no-crash             | after "cannot move"           | alloc a; initWeak w a; moveWeak x w
            MOVE_CRASHES          | run.no-crash             | fault, at objc_moveWeak+0x    | alloc a; initWeak w a; moveWeak x w
            MOVE_EXITS            | run.no-crash             | the runtime called exit       | alloc a; initWeak w a; moveWeak x w
            """)
    void aPlantedFaultBreaksItsRuleAndTheDriverGoesOn(String fault, String rule, String detail, String trace) {
        try (Target faulty = Libraries.mock(fault);
                Target correct = Libraries.mock("NONE")) {
            Runs runs = Runs.of(faulty, trace);

            assertThat(runs.broken()).isEqualTo(Rule.withId(rule));
            assertThat(runs.end().detail()).contains(detail == null ? "" : detail);
            assertThat(Runs.of(faulty, "alloc a").broken()).isEmpty();
            assertThat(Runs.of(correct, trace).broken()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"MUTEX, waits", "YIELD, waits", "FUTEX, waits", "BARE_SPIN, runs on", "SEMAPHORE, waits"})
    void aSelfDeadlockIsFoundHoweverTheRuntimeWaits(String lock, String detail) {
        try (Target target = Libraries.mock("RELEASES_UNDER_LOCK", lock)) {
            Runs runs = Runs.of(
                    target, "alloc a; alloc b; setAssociated a k b retain; release b; setAssociated a k nil retain");

            assertThat(runs.broken()).contains(Rule.RUN_NO_HANG);
            assertThat(runs.end().detail()).contains(detail);
        }
    }

    @Test
    void aCorrectRuntimePassesGeneratedTraces() {
        try (Target target = Libraries.mock("NONE")) {
            assertThat(Runs.brokenByGeneration(target, 300)).isEmpty();
        }
    }

    @Test
    void whatADeadObjectLeavesAtItsAddressShowsOnlyWhenAddressesAreReused() {
        try (Target target = Libraries.mock("KEEPS_ASSOCIATIONS")) {
            String trace =
                    "alloc v; alloc a; setAssociated a k v assign; release a; alloc b; push p; getAssociated b k";
            List<Optional<Rule>> verdicts = new ArrayList<>();
            target.run(Runs.program(target, trace), Depth.QUICK, history -> verdicts.add(Runs.judge(target, history)));

            assertThat(verdicts).containsExactly(Optional.of(Rule.MEMORY_NO_LEAK), Optional.of(Rule.ASSOC_VALUE));
            assertThat(target.passesAtOtherAddresses(
                            Runs.program(target, trace),
                            history -> !Runs.judge(target, history).equals(Optional.of(Rule.ASSOC_VALUE))))
                    .as("an address is reused wherever the blocks lie")
                    .isFalse();
        }
    }

    @Test
    void theCensusCountsTheBlocksThatEachRunLeaks() {
        try (Target target = Libraries.mock("LEAKS_WEAK_RECORDS")) {
            assertThat(Runs.of(target, "alloc a; repeat 3 { initWeak w[i] a }").last())
                    .contains(new Event.Census(0, 3));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alloc a; initWeak w a", // fills a cache of a thousand
                "alloc a; push p; retainAutorelease a x5000", // grows a table
                "repeat 3000 { alloc a[i]; storeStrong v[i] a[i] }",
                "repeat 100 { alloc a[i] }; repeat 99 { onDealloc a[i] { release a[i+1] } }; release a[0]",
                "alloc a; push p; retainAutorelease a x4000000; pop p" // one long call
            })
    void growthDepthAndSizeRaiseNoAlarm(String trace) {
        try (Target target = Libraries.mock("NONE")) {
            assertThat(Runs.of(target, trace).broken()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALLOCATES_BEFORE_OBJECT", "HAS_OWN_ALLOCATOR", "STARTS_THREAD_AT_LOAD"})
    void anUnusualButCorrectRuntimePasses(String habit) {
        try (Target target = Libraries.withHabit(habit)) {
            assertThat(Runs.of(target, EVERY_OPERATION.replace("customRetain", ""))
                            .broken())
                    .isEmpty();
            assertThat(Runs.of(target, "repeat 100 { alloc a[i] }").broken()).isEmpty();
            assertThat(target.descriptor().has(Capability.HEAP_ACCOUNTING))
                    .isEqualTo(!habit.equals("HAS_OWN_ALLOCATOR"));
        }
    }

    @Test
    void aFreedObjectIsProtectedEvenIfAnotherBlockWasAllocatedFirst() {
        try (Target target = Libraries.mock("READS_FREED_OBJECT", "MUTEX", "-DHABIT=ALLOCATES_BEFORE_OBJECT")) {
            assertThat(Runs.of(target, "alloc a; initWeak w a").broken()).contains(Rule.MEMORY_NO_USE_AFTER_FREE);
        }
    }

    @Test
    void whatTheSelfTestTripsOnIsAFindingIfTheAdapterIsBuiltIn() {
        try (Target neverDeallocs = Libraries.mock("NEVER_DEALLOCS");
                Target crashes = Libraries.mock("COPY_READS_DESTINATION")) {
            assertThat(Runs.of(neverDeallocs, "alloc a; release a").broken()).contains(Rule.LIFE_NOT_LATE);
            assertThat(Runs.of(crashes, "alloc a; initWeak w a; copyWeak x w").broken())
                    .contains(Rule.MEMORY_NO_USE_AFTER_FREE);
            assertThat(Runs.of(crashes, "alloc a; initWeak w a; storeWeak w nil")
                            .broken())
                    .isEmpty();
        }
    }

    @Test
    void aRuntimeWithoutAssociationsIsCheckedWithoutThem() {
        try (Target target = Libraries.mock(
                "NONE",
                "MUTEX",
                "-DOBJFW",
                "-Dobjc_setAssociatedObject=a1",
                "-Dobjc_getAssociatedObject=a2",
                "-Dobjc_removeAssociatedObjects=a3")) {
            assertThat(target.descriptor().has(Capability.ASSOCIATIONS)).isFalse();
            assertThat(Runs.brokenByGeneration(target, 20)).isEmpty();
        }
    }

    @Test
    void anUnknownLibraryGetsTheListOfMissingSymbols() {
        assertThatThrownBy(() -> Libraries.mock("NONE", "MUTEX", "-Dobjc_moveWeak=a1", "-Dobjc_storeStrong=a2"))
                .isInstanceOf(SetupException.class)
                .hasMessageEndingWith("These symbols are missing: objc_storeStrong objc_moveWeak");
        assertThatThrownBy(() -> Libraries.mock("NONE", "MUTEX", "-Dobjc_delete_weak_refs=a1"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("Write an adapter for it");
    }

    @ParameterizedTest
    @CsvSource({"18, 22, is built for IBM Z", "4, 1, (32-bit)", "16, 1, not a shared library"})
    void aLibraryThatCannotBeLoadedHereIsNamedForWhatItIs(int offset, byte value, String message, @TempDir Path folder)
            throws IOException {
        byte[] bytes = Files.readAllBytes(Libraries.build("NONE", "MUTEX"));
        bytes[offset] = value;
        Path library = Files.write(folder.resolve("libother.so"), bytes);

        assertThatThrownBy(() -> Libraries.open(library))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFileThatIsNoLibraryIsRefused(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("libtext.so"), "not machine code ".repeat(10));

        assertThatThrownBy(() -> Libraries.open(text))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("libtext.so is not an ELF shared library");
        assertThatThrownBy(() -> Libraries.open(folder.resolve("absent.so")))
                .isInstanceOf(SetupException.class)
                .hasMessageEndingWith("absent.so: no such file");
    }

    @Test
    void anOlderLibobjc2IsAccepted() {
        try (Target target = Libraries.mock(
                "NONE",
                "MUTEX",
                "-Dobject_getRetainCount_np=a1",
                "-Dobjc_retain_fast_np=a2",
                "-Dobjc_release_fast_np=a3")) {
            assertThat(Runs.of(target, EVERY_OPERATION.replace("customRetain", ""))
                            .broken())
                    .isEmpty();
        }
    }
}
