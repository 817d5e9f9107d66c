package dev.arccheck.kit.internal.execute.explorer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Copied;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.explorer.Guarded.Guard;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExplorerTest {
    private static final Trace THREE_THREADS = TraceParser.parse(
            "alloc a; retain a x2; parallel { thread { retain a }; thread { release a }; thread { release a } }");
    private static final String WRONG = "NONE|READ_LOCK|.*THEN.*|LOST_UNPARK|WAIT_WITHOUT_LOOP|TWO_LOCKS.*";

    private final Coverage coverage = new Coverage();

    private Verdict judge(Guard guard, Trace race, Effort effort) {
        try (Target target = Copied.target(Guarded.class, guard)) {
            Verdict verdict = new TraceChecker(target, Level.ARC, coverage).judge(race, effort);
            assertThat(coverage.notes()).as("what was left to Lincheck").isEmpty();
            return verdict;
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {WRONG, "TIMED_LOCK"})
    void aSoundGuardPasses(Guard guard) {
        assertThat(judge(guard, THREE_THREADS, Depth.TWO_SWITCHES)).isEqualTo(new Verdict.Passed());
        assertThat(coverage.pairsTried()).isPositive();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = WRONG)
    void aBrokenGuardFailsTheSameWayEachTimeAndItsTraceReplaysQuickly(Guard guard) {
        Failure failure = (Failure) judge(guard, THREE_THREADS, Depth.TWO_SWITCHES);
        boolean hangs = guard == Guard.LOST_UNPARK || guard == Guard.TWO_LOCKS_IN_EITHER_ORDER;
        assertThat(failure.rule() == Rule.RUN_NO_HANG).isEqualTo(hangs);
        assertThat(failure.exploration().switches())
                .isNotEmpty()
                .allMatch(place -> place.where().startsWith("Guarded$OneObject."));
        assertThat(guard != Guard.READ_THEN_SCAN
                        || failure.exploration().switches().size() == 1)
                .isTrue();
        assertThat(judge(guard, failure.trace(), Depth.QUICK)).isEqualTo(failure);
    }

    @Test
    void aHangSaysWhereEachThreadWaitsAndWhereItsLockWasTaken() {
        try (Target target = Copied.target(Guarded.class, Guard.TWO_LOCKS_IN_EITHER_ORDER)) {
            Failure hang = (Failure)
                    new TraceChecker(target, Level.ARC, coverage, true).judge(THREE_THREADS, Depth.TWO_SWITCHES);
            assertThat(hang.exploration().stacks())
                    .extracting(CallStack::role)
                    .contains(CallStack.Role.WAITS, CallStack.Role.LOCKED, CallStack.Role.PAUSED);
            assertThat(hang.exploration().stacks())
                    .extracting(stack -> stack.frames().get(0))
                    .allMatch(frame -> "Guarded.java".equals(frame.file()) && frame.line() > 0);
        }
    }

    @Test
    void aTimedWaitIsNotFollowed() {
        try (Explorer explorer = new Explorer(
                new Copies(getClass().getClassLoader(), Copied.opener(Guarded.class, Guard.TIMED_LOCK)), run -> {})) {
            Program program = Program.of(THREE_THREADS, new Descriptor("core", Claim.arc(), Set.of()));
            assertThatThrownBy(() -> explorer.explore(program, Depth.QUICK, history -> true))
                    .isInstanceOf(CannotFollow.class)
                    .hasMessageContaining("tryLock with a timeout");
        }
    }

    @Test
    void aSearchWithTwoSwitchesLeavesTheNextSearchAsItWas() {
        try (Explorer explorer = new Explorer(
                new Copies(getClass().getClassLoader(), Copied.opener(Guarded.class, Guard.MONITOR)), run -> {})) {
            Program program = Program.of(THREE_THREADS, new Descriptor("core", Claim.arc(), Set.of()));
            Exploration quick = explorer.explore(program, Depth.QUICK, history -> true);

            assertThat(explorer.explore(program, Depth.TWO_SWITCHES, history -> true)
                            .histories())
                    .isGreaterThan(quick.histories());
            assertThat(explorer.explore(program, Depth.QUICK, history -> true)).isEqualTo(quick);
        }
    }

    @Test
    void theClassesOfJdk27CanBeRewritten() throws IOException {
        try (InputStream in = Guarded.class.getResourceAsStream("Guarded.class")) {
            byte[] classFile = in.readAllBytes();
            ByteBuffer.wrap(classFile).putShort(6, (short) 71);

            byte[] probed =
                    ProbeInserter.insert(classFile, new Members(getClass().getClassLoader()));

            assertThat(ByteBuffer.wrap(probed).getShort(6)).isEqualTo((short) 71);
        }
    }

    @Test
    void fourThreadsRun() {
        Trace race = TraceParser.parse("alloc a; retain a x3; parallel {" + "thread { release a };".repeat(4) + "}");
        assertThat(judge(Guard.MONITOR, race, Depth.QUICK)).isEqualTo(new Verdict.Passed());
        assertThat(judge(Guard.NONE, race, Depth.QUICK)).isInstanceOf(Failure.class);
    }

    @Test
    void anotherThreadCanComeBetweenTheCallsOfABulkStepInAHook() {
        Program program = Program.of(
                TraceParser.parse(
                        "alloc a; alloc b; onDealloc a { retain b x3 }; parallel { thread { release a }; thread { retain b } }"),
                new Descriptor("core", Claim.arc(), Set.of()));
        assertThat(program.before().get(2).blocks().get(0)).hasSize(3);
    }
}
