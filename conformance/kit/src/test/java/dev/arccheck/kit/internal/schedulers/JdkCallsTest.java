package dev.arccheck.kit.internal.schedulers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A call runs the method that the JVM selects for it, whatever else has the same name. */
@SuppressWarnings("serial") // the subclasses of the JDK's classes are never written out
class JdkCallsTest {
    enum Style {
        OVERRIDDEN_LOCK,
        LOCK_BEHIND_OWN_INTERFACE,
        OVERLOADED_ATOMIC,
        ATOMIC_BEHIND_OWN_INTERFACE,
        HANDLE_OF_INHERITED_FIELD,
        TWO_PERMITS,

        BROKEN_OVERLOAD,
        BROKEN_BEHIND_OWN_INTERFACE,
        BROKEN_HANDLE_OF_INHERITED_FIELD
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "BROKEN.*")
    void aCorrectRuntimePasses(Style style) {
        Raced.byExplorer(Provider.class, style).passes();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "BROKEN.*")
    void aLostUpdateIsFound(Style style) {
        assertThat(Raced.byExplorer(Provider.class, style)
                        .failsUnder(Finder.EXPLORER)
                        .rule())
                .isEqualTo(Rule.LIFE_NOT_LATE);
    }

    @Test
    void lincheckDoesNotPassAnOverloadThatItTakesForAnAtomicMethod() {
        Raced.byLincheck(new Provider(Style.BROKEN_OVERLOAD.name())).isUndecided("cannot see inside", "addAndGet");
    }

    private interface OwnLock extends Lock {}

    private interface OwnCount {
        long get();

        void set(long value);

        long addAndGet(long by);

        default long getThenSet(long by) {
            long sum = get() + by;
            set(sum);
            return sum;
        }
    }

    /** It also notices a call that the runtime did not make. */
    private static final class CheckedLock extends ReentrantLock implements OwnLock {
        private boolean taken;

        @Override
        public void lock() {
            super.lock();
            taken = true;
        }

        @Override
        public void unlock() {
            if (!taken) {
                throw new IllegalStateException("unlock without lock");
            }
            taken = false;
            super.unlock();
        }
    }

    private static final class InheritedLock extends ReentrantLock implements OwnLock {}

    private static final class Counter extends AtomicLong implements OwnCount {
        long addAndGet(long by, boolean atomically) {
            return atomically ? addAndGet(by) : getThenSet(by);
        }
    }

    private static class Value {
        volatile long count;
    }

    private static final class Padded extends Value {}

    private record Provider(String style) implements RuntimeProvider {
        private static final VarHandle INHERITED;

        static {
            try {
                INHERITED = MethodHandles.lookup().findVarHandle(Padded.class, "count", long.class);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }

        @Override
        public ArcRuntime create(Host host) {
            Counter counter = new Counter();
            OwnCount own = counter;
            Padded padded = new Padded();
            Semaphore permits = new Semaphore(3);
            Lock checked = new CheckedLock();
            OwnLock inherited = new InheritedLock();
            return new Counts(
                    host,
                    switch (Style.valueOf(style)) {
                        case OVERRIDDEN_LOCK -> between(checked::lock, checked::unlock);
                        case LOCK_BEHIND_OWN_INTERFACE -> between(() -> inherited.lock(), () -> inherited.unlock());
                        case TWO_PERMITS -> between(() -> permits.acquireUninterruptibly(2), () -> permits.release(2));
                        case OVERLOADED_ATOMIC -> by -> counter.addAndGet(by, true);
                        case BROKEN_OVERLOAD -> by -> counter.addAndGet(by, false);
                        case ATOMIC_BEHIND_OWN_INTERFACE -> own::addAndGet;
                        case BROKEN_BEHIND_OWN_INTERFACE -> own::getThenSet;
                        case HANDLE_OF_INHERITED_FIELD -> by -> (long) INHERITED.getAndAdd(padded, by) + by;
                        case BROKEN_HANDLE_OF_INHERITED_FIELD ->
                            by -> {
                                long sum = padded.count + by;
                                INHERITED.setVolatile(padded, sum);
                                return sum;
                            };
                    });
        }

        private static LongUnaryOperator between(Runnable lock, Runnable unlock) {
            long[] count = {0};
            return by -> {
                lock.run();
                try {
                    count[0] += by;
                    return count[0];
                } finally {
                    unlock.run();
                }
            };
        }
    }
}
