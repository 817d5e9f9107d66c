package dev.arccheck.benchmarks;

import io.netty.util.AbstractReferenceCounted;
import io.netty.util.ReferenceCounted;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A retain and a release on the JVM with no runtime around them. Threads share the one count. */
@State(Scope.Benchmark)
public class Peers {
    private final AtomicLong count = new AtomicLong(1);
    private final ReferenceCounted counted = new AbstractReferenceCounted() {
        @Override
        protected void deallocate() {}

        @Override
        public ReferenceCounted touch(Object hint) {
            return this;
        }
    };

    @Benchmark
    public void casLoops() {
        long seen;
        do {
            seen = count.getOpaque();
        } while (!count.weakCompareAndSetPlain(seen, seen + 1));
        do {
            seen = count.getOpaque();
        } while (!count.weakCompareAndSetRelease(seen, seen - 1));
    }

    @Benchmark
    public boolean netty() {
        return counted.retain().release();
    }
}
