package dev.arccheck.reference;

import dev.arccheck.spec.runtime.ArcRuntime;

/** {@code objc_storeStrong}, for variables and ivars. It is not atomic. */
final class StrongStores {
    private final Memory memory;
    private final ArcRuntime arc;

    StrongStores(Memory memory, ArcRuntime arc) {
        this.memory = memory;
        this.arc = arc;
    }

    void store(long variable, long value) {
        long old = memory.load(variable);
        if (value == old) {
            return;
        }
        arc.retain(value);
        memory.store(variable, value);
        arc.release(old);
    }
}
