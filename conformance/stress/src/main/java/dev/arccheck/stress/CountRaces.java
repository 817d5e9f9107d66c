package dev.arccheck.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.arccheck.kit.internal.generate.race.StartCount;
import dev.arccheck.spec.runtime.ClassChanges;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.RetainCounts;
import java.util.Set;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** Races on the count, at overflow and at borrow. */
public final class CountRaces {
    private CountRaces() {}

    @JCStressTest
    @State
    @Race(count = StartCount.EMPTY, one = "retain a", other = "release a")
    @Outcome(id = Stage.CLEAN, expect = ACCEPTABLE, desc = "Both count")
    @Outcome(expect = FORBIDDEN)
    public static class RetainAgainstBorrow extends Stage {

        @Actor
        public void one() {
            attempt(() -> runtime.retain(a));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.release(a));
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = end(count);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.EMPTY, one = "release a", other = "release a")
    @Outcome(id = Stage.CLEAN, expect = ACCEPTABLE, desc = "Both count")
    @Outcome(expect = FORBIDDEN)
    public static class TwoBorrows extends Stage {

        @Actor
        public void one() {
            attempt(() -> runtime.release(a));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.release(a));
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = end(count - 2);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.FULL, one = "retain a", other = "retainCount a")
    @Outcome(id = "0, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "Read before the retain")
    @Outcome(id = "1, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "Read after the retain")
    @Outcome(expect = FORBIDDEN)
    public static class OverflowAgainstCount extends Stage {

        @Actor
        public void one() {
            attempt(() -> runtime.retain(a));
        }

        @Actor
        public void two(LL_Result result) {
            attempt(() -> result.r1 = ((RetainCounts) runtime).retainCount(a) - count);
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r2 = end(count + 1);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.FULL, one = "setClass a raw", other = "retain a")
    @Outcome(id = Stage.CLEAN, expect = ACCEPTABLE, desc = "The retain counts")
    @Outcome(expect = FORBIDDEN)
    public static class ClassChangeAgainstOverflow extends Stage {
        private final long raw = ((ClassChanges) runtime).defineClass(0, Set.of(ClassFlag.RAW_ISA));

        @Actor
        public void one() {
            attempt(() -> ((ClassChanges) runtime).setClass(a, raw));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.retain(a));
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = end(count + 1);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.EMPTY, one = "setClass a raw", other = "release a")
    @Outcome(id = Stage.CLEAN, expect = ACCEPTABLE, desc = "The release counts")
    @Outcome(expect = FORBIDDEN)
    public static class ClassChangeAgainstBorrow extends Stage {
        private final long raw = ((ClassChanges) runtime).defineClass(0, Set.of(ClassFlag.RAW_ISA));

        @Actor
        public void one() {
            attempt(() -> ((ClassChanges) runtime).setClass(a, raw));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.release(a));
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = end(count - 1);
        }
    }
}
