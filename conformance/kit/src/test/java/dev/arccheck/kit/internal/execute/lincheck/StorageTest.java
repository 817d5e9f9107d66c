package dev.arccheck.kit.internal.execute.lincheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Copied;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.TraceParser;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same lost update, in each kind of storage that a runtime might keep its counts in. */
class StorageTest {
    private static final String TWO_RELEASES =
            "alloc a; retain a; parallel { thread { release a }; thread { release a } }";

    private interface Cell {
        long get();

        void set(long value);
    }

    /** Each cell does its read and its write by calls before which Lincheck itself has no switch point. */
    private enum Storage {
        HEAP_BUFFER,
        DIRECT_BUFFER,
        UPDATE_AND_GET,
        ACCUMULATE_IN_ARRAY,
        COMPARE_AND_EXCHANGE,
        BITWISE_HANDLE,
        REFLECTION,
        ARRAY_COPY,
        METHOD_REFERENCE,
        STRING_BUILDER,
        METHOD_HANDLE
    }

    private static Verdict judge(Storage storage, boolean locked) {
        return new TraceChecker(
                        new JvmTarget(host -> new OneCount(host, cell(storage), locked)), Level.ARC, new Coverage())
                .judge(TraceParser.parse(TWO_RELEASES), Depth.QUICK);
    }

    private record Unlocked(String storage) implements RuntimeProvider {
        @Override
        public ArcRuntime create(Host host) {
            return new OneCount(host, cell(Storage.valueOf(storage)), false);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theExplorerFindsTheRaceOrLeavesItToLincheck(Storage storage) {
        Coverage coverage = new Coverage();
        try (Target target = Copied.target(Unlocked.class, storage)) {
            Verdict verdict =
                    new TraceChecker(target, Level.ARC, coverage).judge(TraceParser.parse(TWO_RELEASES), Depth.QUICK);
            assertThat(((Failure) verdict).rule()).isEqualTo(Rule.LIFE_NOT_LATE);
        }
        assertThat(coverage.of(Count.HANDED_OVER))
                .as("%s", coverage.notes())
                .isEqualTo(storage == Storage.METHOD_HANDLE ? 1 : 0);
    }

    @ParameterizedTest
    @EnumSource
    void lincheckFindsTheRace(Storage storage) {
        assertThat(((Failure) judge(storage, false)).rule()).isEqualTo(Rule.LIFE_NOT_LATE);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "METHOD_HANDLE")
    void underALockItPasses(Storage storage) {
        assertThat(judge(storage, true)).isEqualTo(new Verdict.Passed());
    }

    @Test
    void aCallThatCannotBeSeenIntoIsNamedAndIsNoPass() {
        assertThat(((Verdict.Inconclusive) judge(Storage.METHOD_HANDLE, true)).reason())
                .contains("cannot see inside java.lang.invoke.MethodHandle.invokeExact", "StorageTest$");
    }

    private static Cell cell(Storage storage) {
        long[] array = new long[1];
        AtomicLong atomic = new AtomicLong();
        AtomicLongArray atomics = new AtomicLongArray(1);
        StringBuilder text = new StringBuilder("0");
        ByteBuffer buffer = storage == Storage.DIRECT_BUFFER ? ByteBuffer.allocateDirect(8) : ByteBuffer.allocate(8);
        VarHandle element = MethodHandles.arrayElementVarHandle(long[].class);
        MethodHandle getter = MethodHandles.arrayElementGetter(long[].class);
        MethodHandle setter = MethodHandles.arrayElementSetter(long[].class);
        return switch (storage) {
            case HEAP_BUFFER, DIRECT_BUFFER ->
                new Cell() {
                    @Override
                    public long get() {
                        return buffer.getLong(0);
                    }

                    @Override
                    public void set(long value) {
                        buffer.putLong(0, value);
                    }
                };
            case UPDATE_AND_GET ->
                new Cell() {
                    @Override
                    public long get() {
                        return atomic.getAndUpdate(old -> old);
                    }

                    @Override
                    public void set(long value) {
                        atomic.updateAndGet(old -> value);
                    }
                };
            case ACCUMULATE_IN_ARRAY ->
                new Cell() {
                    @Override
                    public long get() {
                        return atomics.accumulateAndGet(0, 0, Long::sum);
                    }

                    @Override
                    public void set(long value) {
                        atomics.getAndAccumulate(0, value, (old, given) -> given);
                    }
                };
            case COMPARE_AND_EXCHANGE ->
                new Cell() {
                    @Override
                    public long get() {
                        return atomic.compareAndExchange(-1, -1);
                    }

                    @Override
                    public void set(long value) {
                        atomic.compareAndExchange(get(), value);
                    }
                };
            case BITWISE_HANDLE ->
                new Cell() {
                    @Override
                    public long get() {
                        return (long) element.getAndBitwiseOr(array, 0, 0L);
                    }

                    @Override
                    public void set(long value) {
                        long unused = (long) element.getAndBitwiseXor(array, 0, get() ^ value);
                    }
                };
            case REFLECTION ->
                new Cell() {
                    @Override
                    public long get() {
                        return Array.getLong(array, 0);
                    }

                    @Override
                    public void set(long value) {
                        Array.setLong(array, 0, value);
                    }
                };
            case ARRAY_COPY ->
                new Cell() {
                    @Override
                    public long get() {
                        return array.clone()[0];
                    }

                    @Override
                    public void set(long value) {
                        System.arraycopy(new long[] {value}, 0, array, 0, 1);
                    }
                };
            case METHOD_REFERENCE ->
                new Cell() {
                    private final LongSupplier read = atomic::get;
                    private final LongConsumer write = atomic::set;

                    @Override
                    public long get() {
                        return read.getAsLong();
                    }

                    @Override
                    public void set(long value) {
                        write.accept(value);
                    }
                };
            case STRING_BUILDER ->
                new Cell() {
                    @Override
                    public long get() {
                        return text.charAt(0) - (long) '0';
                    }

                    @Override
                    public void set(long value) {
                        text.setCharAt(0, (char) ('0' + value));
                    }
                };
            case METHOD_HANDLE ->
                new Cell() {
                    @Override
                    public long get() {
                        try {
                            return (long) getter.invokeExact(array, 0);
                        } catch (Throwable e) {
                            throw rethrown(e);
                        }
                    }

                    @Override
                    public void set(long value) {
                        try {
                            setter.invokeExact(array, 0, value);
                        } catch (Throwable e) {
                            throw rethrown(e);
                        }
                    }
                };
        };
    }

    private static Error rethrown(Throwable thrown) {
        return thrown instanceof Error error ? error : new AssertionError(thrown);
    }

    private static final class OneCount implements ArcRuntime {
        private final Host host;
        private final Cell count;
        private final boolean locked;

        OneCount(Host host, Cell count, boolean locked) {
            this.host = host;
            this.count = count;
            this.locked = locked;
        }

        @Override
        public long allocate() {
            return retain(1);
        }

        @Override
        public long retain(long object) {
            add(1);
            return object;
        }

        @Override
        public void release(long object) {
            if (add(-1) == 0) {
                host.dealloc(object);
            }
        }

        private long add(long change) {
            if (!locked) {
                return addUnlocked(change);
            }
            synchronized (this) {
                return addUnlocked(change);
            }
        }

        private long addUnlocked(long change) {
            record Sum(long value) {}

            Sum sum = new Sum(count.get() + change);
            count.set(sum.value());
            return sum.value();
        }
    }
}
