package dev.arccheck.kit.internal.schedulers;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import java.util.function.LongUnaryOperator;

/** A runtime of one object. {@code add} changes its count, which starts at 0, and gives the new one. */
record Counts(Host host, LongUnaryOperator add) implements ArcRuntime {
    @Override
    public long allocate() {
        return retain(1);
    }

    @Override
    public long retain(long object) {
        long unused = add.applyAsLong(1);
        return object;
    }

    @Override
    public void release(long object) {
        if (add.applyAsLong(-1) == 0) {
            host.dealloc(object);
        }
    }
}
