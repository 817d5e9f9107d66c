package dev.arccheck.kit.internal.schedulers;

import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A runtime's static state lasts from one schedule to the next. */
class StaticStateTest {
    enum Style {
        TABLE,
        READ_AND_WRITE_LOCKS,
        FIELDS_OF_ONE_NAME,
        CLASS_FIRST_USED_IN_A_RACE,
        SLOW_PATH_NOW_AND_THEN,
        TABLE_WITH_LOST_UPDATE,
        NEW_PATH_IN_EACH_RUN,
        NEW_PATH_AND_LOST_UPDATE
    }

    @ParameterizedTest
    @EnumSource(names = {"TABLE", "READ_AND_WRITE_LOCKS"})
    void itPassesUnderBothSchedulers(Style style) {
        Raced.byBoth(Provider.class, style).passes("also searched by Lincheck");
    }

    @ParameterizedTest
    @EnumSource(names = {"FIELDS_OF_ONE_NAME", "CLASS_FIRST_USED_IN_A_RACE", "SLOW_PATH_NOW_AND_THEN"})
    void theExplorerFollowsIt(Style style) {
        Raced.byExplorer(Provider.class, style).passes();
    }

    @Test
    void aLostUpdateInItIsFoundByEither() {
        Raced.byExplorer(Provider.class, Style.TABLE_WITH_LOST_UPDATE).failsUnder(Finder.EXPLORER);
        Raced.byLincheck(new Provider(Style.TABLE_WITH_LOST_UPDATE.name())).failsUnder(Finder.LINCHECK);
    }

    @Test
    void aScheduleThatIsNotFollowedLeavesTheRaceUndecidedAndNamesTheField() {
        Raced.byExplorer(Provider.class, Style.NEW_PATH_IN_EACH_RUN)
                .isUndecided("another path under the same schedule", "static state in StaticStateTest$Provider.RUNS");
    }

    @Test
    void whatGoesWrongOnAnotherPathStillFails() {
        Raced.byExplorer(Provider.class, Style.NEW_PATH_AND_LOST_UPDATE).failsUnder(Finder.EXPLORER);
    }

    private static final class Before {
        static long calls;

        static synchronized void count() {
            calls = calls + 2;
        }
    }

    private static final class After {
        static long calls;

        static synchronized void count() {
            calls = calls + 3;
        }
    }

    private static final class Elements {
        static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    }

    private record Provider(String style) implements RuntimeProvider {
        private static final AtomicLong RUNS = new AtomicLong();
        private static final Map<Long, AtomicLong> COUNTS = new ConcurrentHashMap<>();
        private static final Lock READ;
        private static final Lock WRITE;

        static {
            ReadWriteLock both = new ReentrantReadWriteLock();
            READ = both.readLock();
            WRITE = both.writeLock();
        }

        @Override
        public ArcRuntime create(Host host) {
            long run = RUNS.incrementAndGet();
            AtomicLong count = new AtomicLong();
            long[] plain = {0};
            return new Counts(
                    host,
                    switch (Style.valueOf(style)) {
                        case TABLE -> by -> inTable(run).addAndGet(by);
                        case TABLE_WITH_LOST_UPDATE -> by -> getThenSet(inTable(run), by);
                        case READ_AND_WRITE_LOCKS ->
                            by -> under(READ, by, unused -> plain[0]) < 0 ? -1 : under(WRITE, by, n -> plain[0] += n);
                        case FIELDS_OF_ONE_NAME ->
                            by -> {
                                Before.count();
                                After.count();
                                return count.addAndGet(by);
                            };
                        case CLASS_FIRST_USED_IN_A_RACE ->
                            by -> by > 0 ? (plain[0] += by) : (long) Elements.LONGS.getAndAdd(plain, 0, by) + by;
                        case SLOW_PATH_NOW_AND_THEN -> by -> count.addAndGet(by + zeroAfter(run % 5 == 0 ? 3 : 0));
                        case NEW_PATH_IN_EACH_RUN -> by -> count.addAndGet(by + zeroAfter(run));
                        case NEW_PATH_AND_LOST_UPDATE -> by -> getThenSet(count, by) + zeroAfter(run);
                    });
        }

        private static AtomicLong inTable(long run) {
            return COUNTS.computeIfAbsent(run, unused -> new AtomicLong());
        }

        private static long getThenSet(AtomicLong count, long by) {
            long sum = count.get() + by;
            count.set(sum);
            return sum;
        }

        private static long zeroAfter(long reads) {
            AtomicLongArray zeros = new AtomicLongArray((int) reads);
            long sum = 0;
            for (int i = 0; i < reads; i++) {
                sum += zeros.get(i);
            }
            return sum;
        }

        private static long under(Lock lock, long by, LongUnaryOperator code) {
            lock.lock();
            try {
                return code.applyAsLong(by);
            } finally {
                lock.unlock();
            }
        }
    }
}
