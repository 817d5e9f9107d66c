package dev.arccheck.stress;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** What jcstress takes for tests. It needs a method for each thread. The outcomes are graded by {@link Round}. */
public final class Harness {
    private Harness() {}

    static Class<?> withThreads(int threads) {
        return List.of(Two.class, Three.class, Four.class).get(Math.max(2, threads) - 2);
    }

    /** For races of two threads. */
    @JCStressTest
    @State
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class Two extends Sample {
        @Actor
        public void first() {
            thread(1);
        }

        @Actor
        public void second() {
            thread(2);
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = outcome();
        }
    }

    /** For races of three threads. */
    @JCStressTest
    @State
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class Three extends Sample {
        @Actor
        public void first() {
            thread(1);
        }

        @Actor
        public void second() {
            thread(2);
        }

        @Actor
        public void third() {
            thread(3);
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = outcome();
        }
    }

    /** For races of four threads. */
    @JCStressTest
    @State
    @Outcome(expect = Expect.ACCEPTABLE)
    public static class Four extends Sample {
        @Actor
        public void first() {
            thread(1);
        }

        @Actor
        public void second() {
            thread(2);
        }

        @Actor
        public void third() {
            thread(3);
        }

        @Actor
        public void fourth() {
            thread(4);
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = outcome();
        }
    }
}
