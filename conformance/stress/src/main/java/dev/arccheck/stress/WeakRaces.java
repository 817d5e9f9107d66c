package dev.arccheck.stress;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.arccheck.kit.internal.generate.race.StartCount;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Races on weak slots. */
@SuppressWarnings("this-escape") // set-up calls only the helpers of Stage, which is fully built by then
public final class WeakRaces {
    private WeakRaces() {}

    @JCStressTest
    @State
    @Race(count = StartCount.FEWEST, setUp = "initWeak w a", one = "loadWeakRetained w", other = "release a")
    @Outcome(id = "a, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The load came first")
    @Outcome(id = "nil, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The release came first")
    @Outcome(expect = FORBIDDEN)
    public static class LoadAgainstFinalRelease extends Stage {
        private final long w = slot(a);
        private long loaded;

        @Actor
        public void one() {
            attempt(() -> loaded = weak().loadWeakRetained(w));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.release(a));
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = name(loaded);
            result.r2 = end(loaded == NIL ? 0 : 1);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.FULL, setUp = "initWeak w a", one = "loadWeakRetained w", other = "release a")
    @Outcome(id = "a, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "Both count")
    @Outcome(expect = FORBIDDEN)
    public static class LoadThatOverflows extends Stage {
        private final long w = slot(a);

        @Actor
        public void one(LL_Result result) {
            attempt(() -> result.r1 = name(weak().loadWeakRetained(w)));
        }

        @Actor
        public void two() {
            attempt(() -> runtime.release(a));
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r2 = end(count);
        }
    }

    @JCStressTest
    @State
    @Race(
            count = StartCount.FEWEST,
            setUp = "alloc b; initWeak w a; initWeak v b",
            one = "storeWeak w b",
            other = "storeWeak v a")
    @Outcome(id = "w=b v=a, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "Both are stored")
    @Outcome(expect = FORBIDDEN)
    public static class CrossingStores extends Stage {
        private final long b = other();
        private final long w = slot(a);
        private final long v = slot(b);

        @Actor
        public void one() {
            attempt(() -> weak().storeWeak(w, b));
        }

        @Actor
        public void two() {
            attempt(() -> weak().storeWeak(v, a));
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = "w=" + content(w) + " v=" + content(v);
            result.r2 = end(1);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.FEWEST, setUp = "alloc b; initWeak w a", one = "copyWeak u w", other = "storeWeak w b")
    @Outcome(id = "u=a w=b, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The copy came first")
    @Outcome(id = "u=b w=b, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The store came first")
    @Outcome(expect = FORBIDDEN)
    public static class CopyAgainstStore extends Stage {
        private final long b = other();
        private final long w = slot(a);
        private final long u = slot();

        @Actor
        public void one() {
            attempt(() -> weak().copyWeak(u, w));
        }

        @Actor
        public void two() {
            attempt(() -> weak().storeWeak(w, b));
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = "u=" + content(u) + " w=" + content(w);
            result.r2 = end(1);
        }
    }

    @JCStressTest
    @State
    @Race(count = StartCount.FEWEST, setUp = "alloc b; initWeak w a", one = "moveWeak u w", other = "storeWeak w b")
    @Outcome(id = "u=a w=b, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The move came first")
    @Outcome(id = "u=b w=nil, " + Stage.CLEAN, expect = ACCEPTABLE, desc = "The store came first")
    @Outcome(
            id = "u=b w=b, " + Stage.CLEAN,
            expect = ACCEPTABLE,
            desc = "The store came first, and the move left its source")
    @Outcome(expect = FORBIDDEN)
    public static class MoveAgainstStore extends Stage {
        private final long b = other();
        private final long w = slot(a);
        private final long u = slot();

        @Actor
        public void one() {
            attempt(() -> weak().moveWeak(u, w));
        }

        @Actor
        public void two() {
            attempt(() -> weak().storeWeak(w, b));
        }

        @Arbiter
        public void judge(LL_Result result) {
            result.r1 = "u=" + content(u) + " w=" + content(w);
            result.r2 = end(1);
        }
    }
}
