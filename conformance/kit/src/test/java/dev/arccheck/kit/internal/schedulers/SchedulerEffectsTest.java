package dev.arccheck.kit.internal.schedulers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a scheduler changes for the runtime is never the runtime's fault. */
class SchedulerEffectsTest {
    /** What a runtime takes for granted in each release. It throws if that is not so. */
    enum Premise {
        SAME_IDENTITY_HASH,
        SET_FINDS_ITS_MEMBER,
        CLOCK_DOES_NOT_GO_BACK,
        SEED_GIVES_SAME_NUMBERS,
        LOADED_BY_THE_APPLICATION,
        THREAD_IS_A_PLAIN_ONE,
        LONG_BACK_OFF_ENDS,
        FALSE,
        WOKEN_BY_NOBODY
    }

    @ParameterizedTest
    @EnumSource(
            names = {"SAME_IDENTITY_HASH", "SET_FINDS_ITS_MEMBER", "CLOCK_DOES_NOT_GO_BACK", "SEED_GIVES_SAME_NUMBERS"})
    void neitherSchedulerChangesHashesClocksOrRandomNumbers(Premise premise) {
        Raced.byBoth(Provider.class, premise).passes("also searched by Lincheck");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLOCK_DOES_NOT_GO_BACK", "SEED_GIVES_SAME_NUMBERS"})
    void lincheckStillSeesWhatFollowsSuchACall(Premise premise) {
        RuntimeProvider losesAnUpdate = host -> {
            BooleanSupplier holds = new Provider(premise.name()).check();
            long[] count = {0};
            return new Counts(host, by -> holds.getAsBoolean() ? (count[0] += by) : -1);
        };

        assertThat(Raced.byLincheck(losesAnUpdate).failsUnder(Finder.LINCHECK).rule())
                .isEqualTo(Rule.LIFE_NOT_LATE);
    }

    @Test
    void aFailureThatShowsOnlyUnderTheExplorerLeavesTheRaceToLincheck() {
        Raced.byExplorer(Provider.class, Premise.LOADED_BY_THE_APPLICATION)
                .passes("does not show without the scheduler");
    }

    @Test
    void soDoesAHang() {
        Raced.byExplorer(Provider.class, Premise.LONG_BACK_OFF_ENDS).passes("does not show without the scheduler");
    }

    @Test
    void aFailureThatShowsOnlyUnderBothIsUndecided() {
        Raced.byExplorer(Provider.class, Premise.THREAD_IS_A_PLAIN_ONE)
                .isUndecided("does not show without the scheduler");
    }

    @Test
    void aFailureThatShowsWithNoSchedulerStandsAndNamesWhatFoundIt() {
        assertThat(FailureText.of(
                        Raced.byExplorer(Provider.class, Premise.FALSE).failsUnder(Finder.EXPLORER)))
                .contains("IllegalStateException: FALSE", "  found by  arccheck's explorer\n");
        assertThat(FailureText.of(Raced.byLincheck(new Provider("FALSE")).failsUnder(Finder.LINCHECK)))
                .contains("IllegalStateException: FALSE", "  found by  Lincheck\n");
    }

    @Test
    void aHangThatShowsWithNoSchedulerStands() {
        assertThat(Raced.byExplorer(Provider.class, Premise.WOKEN_BY_NOBODY)
                        .failsUnder(Finder.EXPLORER)
                        .rule())
                .isEqualTo(Rule.RUN_NO_HANG);
    }

    private record Provider(String premise) implements RuntimeProvider {
        @Override
        public ArcRuntime create(Host host) {
            AtomicLong count = new AtomicLong();
            BooleanSupplier holds = check();
            Thread maker = Thread.currentThread();
            return new Counts(host, by -> {
                if (!Thread.currentThread().equals(maker) && !holds.getAsBoolean()) {
                    throw new IllegalStateException(premise);
                }
                return count.addAndGet(by);
            });
        }

        private BooleanSupplier check() {
            Object key = new Object();
            int hash = System.identityHashCode(key);
            Set<Object> keys = new HashSet<>(1 << 12);
            keys.add(key);
            long made = System.nanoTime();
            long first = new Random(7).nextLong();
            return switch (Premise.valueOf(premise)) {
                case SAME_IDENTITY_HASH -> () -> System.identityHashCode(key) == hash && key.hashCode() == hash;
                case SET_FINDS_ITS_MEMBER -> () -> keys.contains(key);
                case CLOCK_DOES_NOT_GO_BACK -> () -> System.nanoTime() - made >= 0;
                case SEED_GIVES_SAME_NUMBERS -> () -> new Random(7).nextLong() == first;
                case LOADED_BY_THE_APPLICATION ->
                    () -> getClass().getClassLoader().equals(Host.class.getClassLoader());
                case THREAD_IS_A_PLAIN_ONE -> () -> Thread.currentThread().getClass() == Thread.class;
                case LONG_BACK_OFF_ENDS -> Provider::backOff;
                case FALSE -> () -> false;
                case WOKEN_BY_NOBODY -> Provider::parkForEver;
            };
        }

        /** The explorer takes so many waits for a livelock. Lincheck is spared them, since it would take seconds. */
        private static boolean backOff() {
            for (int i = 0; i < 1_500 && !Provider.class.getClassLoader().equals(Host.class.getClassLoader()); i++) {
                Thread.onSpinWait();
            }
            return true;
        }

        private static boolean parkForEver() {
            while (true) {
                LockSupport.park();
            }
        }
    }
}
