package dev.arccheck.benchmarks;

import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.runtime.WeakReferences;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One reference runtime for all threads, reached through the interfaces as any user reaches it. */
@State(Scope.Benchmark)
public class Subject implements Host {
    @SuppressWarnings("this-escape") // a new runtime only keeps its host, and JMH must be able to extend this class
    final ArcRuntime arc = new ReferenceProvider().create(this);

    final WeakReferences weak = (WeakReferences) arc;
    final AutoreleasePools pools = (AutoreleasePools) arc;

    long slotFor(long object) {
        long slot = weak.allocateSlot();
        weak.initWeak(slot, object);
        return slot;
    }

    @Override
    public void dealloc(long object) {}

    @Override
    public void destruct(long object, long cls) {}

    @Override
    public void initialize(long cls) {}

    @Override
    public long copy(long object) {
        return arc.retain(object);
    }

    @Override
    public void moved(long from, long to) {}

    @Override
    public void warn(Warning warning) {
        throw new IllegalStateException(warning.toString());
    }
}
