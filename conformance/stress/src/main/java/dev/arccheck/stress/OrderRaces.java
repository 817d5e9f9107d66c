package dev.arccheck.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.arccheck.kit.internal.generate.race.StartCount;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** What a thread wrote before its release must be visible in dealloc. A model checker of interleavings cannot see this. */
public final class OrderRaces {
    private OrderRaces() {}

    @JCStressTest
    @State
    @Race(count = StartCount.FEWEST, fewest = 2, one = "release a", other = "release a")
    @Outcome(id = "dealloc saw 2 writes, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "Each release orders its write")
    @Outcome(expect = FORBIDDEN)
    public static class WriteBeforeRelease extends Stage {
        private int first;
        private int second;
        private int seen;

        @Override
        void dying() {
            seen = first + second;
        }

        @Actor
        public void one() {
            attempt(() -> {
                first = 1;
                runtime.release(a);
            });
        }

        @Actor
        public void two() {
            attempt(() -> {
                second = 1;
                runtime.release(a);
            });
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = "dealloc saw " + seen + " writes";
            result.r2 = end(0);
        }
    }

    /** The second thread goes on to release all the rest. */
    @JCStressTest
    @State
    @Race(count = StartCount.EMPTY, one = "release a", other = "release a")
    @Outcome(
            id = "dealloc saw 2 writes, " + Stage.CLEAN,
            expect = ACCEPTABLE,
            desc = "A release that borrows orders its write too")
    @Outcome(expect = FORBIDDEN)
    public static class WriteBeforeBorrow extends Stage {
        private int first;
        private int second;
        private int seen;

        @Override
        void dying() {
            seen = first + second;
        }

        @Actor
        public void one() {
            attempt(() -> {
                first = 1;
                runtime.release(a);
            });
        }

        @Actor
        public void two() {
            attempt(() -> {
                second = 1;
                release(count - 1);
            });
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = "dealloc saw " + seen + " writes";
            result.r2 = end(0);
        }
    }
}
