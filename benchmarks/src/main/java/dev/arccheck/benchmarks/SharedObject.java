package dev.arccheck.benchmarks;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.WeakReferences;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** All threads work on one object. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class SharedObject {
    private ArcRuntime arc;
    private WeakReferences weak;
    private long object;
    private long slot;

    @Setup
    public void setUp(Subject subject) {
        arc = subject.arc;
        weak = subject.weak;
        object = arc.allocate();
        slot = subject.slotFor(object);
    }

    @Benchmark
    public void retainRelease() {
        arc.release(arc.retain(object));
    }

    @Benchmark
    public void weakLoad() {
        arc.release(weak.loadWeakRetained(slot));
    }
}
