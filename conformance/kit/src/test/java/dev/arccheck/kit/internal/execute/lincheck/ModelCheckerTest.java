package dev.arccheck.kit.internal.execute.lincheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.TraceParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModelCheckerTest {
    private static final String RACE =
            "alloc a; retain a x300; parallel { thread { retain a }; thread { release a } }; release a x300";

    private enum Style {
        LOCKED,
        UNLOCKED,
        UNLOCKED_AFTER_A_LONG_LOOP,
        LOCKED_AFTER_A_VERY_LONG_LOOP,
        STARTS_A_THREAD_AT_ONCE,
        STARTS_A_THREAD_IN_A_RACE,
        LOCKS_IN_EITHER_ORDER,
        OFF_HEAP
    }

    private static Verdict judge(Style style) {
        return new TraceChecker(new JvmTarget(host -> new OneObject(host, style)), Level.ARC, new Coverage())
                .judge(TraceParser.parse(RACE), Depth.QUICK);
    }

    @Test
    void aLockedCountPasses() {
        assertThat(judge(Style.LOCKED)).isEqualTo(new Verdict.Passed());
    }

    @Test
    void aLostUpdateIsFoundTheSameWayEachTimeAndItsSwitchIsInTheRuntime() {
        Failure failure = (Failure) judge(Style.UNLOCKED);

        assertThat(failure.rule()).isIn(Rule.LIFE_NOT_EARLY, Rule.LIFE_NOT_LATE);
        assertThat(failure.exploration().switches())
                .singleElement()
                .satisfies(point -> assertThat(point.where()).startsWith("ModelCheckerTest$OneObject.add:"));
        assertThat(judge(Style.UNLOCKED)).isEqualTo(failure);
    }

    @Test
    void aLongLoopIsNoLivelockAndHidesNothingBehindIt() {
        assertThat(((Failure) judge(Style.UNLOCKED_AFTER_A_LONG_LOOP)).rule())
                .isIn(Rule.LIFE_NOT_EARLY, Rule.LIFE_NOT_LATE);
    }

    @Test
    void aLoopTooLongForLincheckIsNoHang() {
        assertThat(((Verdict.Inconclusive) judge(Style.LOCKED_AFTER_A_VERY_LONG_LOOP)).reason())
                .contains("loop too long");
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTS_A_THREAD_AT_ONCE", "STARTS_A_THREAD_IN_A_RACE"})
    void aThreadOfTheRuntimesOwnIsNamedAndLeavesTheRaceUndecided(Style style) {
        assertThat(((Verdict.Inconclusive) judge(style)).reason())
                .contains("starts a thread of its own", "OneObject.change");
    }

    @Test
    void aSearchThatReachesItsLimitIsUndecided() {
        RuntimeProvider provider = host -> new OneObject(host, Style.LOCKED);
        Program program = Program.of(TraceParser.parse(RACE), new JvmTarget(provider).descriptor());
        ModelChecker checker = new ModelChecker(program, provider, new OwnThreads(), progress -> {});

        assertThatThrownBy(() -> checker.explore(3, Depth.QUICK, history -> true))
                .isInstanceOf(Undecided.class)
                .hasMessageContaining("than the 3 that were tried");
        assertThat(checker.explore(Depth.QUICK, history -> true).histories()).isGreaterThan(3);
    }

    @Test
    void aDeadlockIsAHang() {
        assertThat(((Failure) judge(Style.LOCKS_IN_EITHER_ORDER)).rule()).isEqualTo(Rule.RUN_NO_HANG);
    }

    @Test
    void whatLincheckCannotAnalyseIsNotBlamedOnTheRuntime() {
        assertThatThrownBy(() -> judge(Style.OFF_HEAP)).isInstanceOf(ToolException.class);
    }

    private static final class OneObject implements ArcRuntime {
        private static final VarHandle LONGS =
                MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

        private final Object up = new Object();
        private final Object down = new Object();
        private final ByteBuffer buffer = ByteBuffer.allocateDirect(Long.BYTES);
        private final Host host;
        private final Style style;
        private long count;

        OneObject(Host host, Style style) {
            this.host = host;
            this.style = style;
        }

        @Override
        public long allocate() {
            change(1, up, down);
            return 1;
        }

        @Override
        public long retain(long object) {
            change(1, up, down);
            return object;
        }

        @Override
        public void release(long object) {
            if (change(-1, down, up) == 0) {
                host.dealloc(object);
            }
        }

        private long change(long by, Object first, Object second) {
            return switch (style) {
                case LOCKED -> addUnder(up, down, by);
                case LOCKS_IN_EITHER_ORDER -> addUnder(first, second, by);
                case UNLOCKED -> add(by);
                case UNLOCKED_AFTER_A_LONG_LOOP -> {
                    long sum = 0;
                    for (int i = 0; i < 3_000; i++) {
                        sum += by;
                    }
                    yield add(sum / 3_000);
                }
                case LOCKED_AFTER_A_VERY_LONG_LOOP -> {
                    long sum = 0;
                    for (int i = 0; i < 100_000; i++) {
                        sum += by;
                    }
                    yield addUnder(up, down, sum / 100_000);
                }
                case STARTS_A_THREAD_AT_ONCE, STARTS_A_THREAD_IN_A_RACE -> {
                    if (count == (style == Style.STARTS_A_THREAD_AT_ONCE ? 0 : 301)) {
                        Thread sweeper = new Thread(LockSupport::park);
                        sweeper.setDaemon(true);
                        sweeper.start();
                    }
                    yield addUnder(up, down, by);
                }
                case OFF_HEAP -> (long) LONGS.getAndAdd(buffer, 0, by) + by;
            };
        }

        private long addUnder(Object outer, Object inner, long by) {
            synchronized (outer) {
                synchronized (inner) {
                    return add(by);
                }
            }
        }

        private long add(long by) {
            count += by;
            return count;
        }
    }
}
