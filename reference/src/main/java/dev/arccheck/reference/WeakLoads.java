package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Warning;

/** {@code objc_loadWeakRetained}. Dealloc clears slots under the lock taken here, so the referent's memory stays. */
final class WeakLoads {
    private final Dialect dialect;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final Retainer retainer;
    private final ArcRuntime arc;
    private final Host host;

    WeakLoads(
            Dialect dialect,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            Retainer retainer,
            ArcRuntime arc,
            Host host) {
        this.dialect = dialect;
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.retainer = retainer;
        this.arc = arc;
        this.host = host;
    }

    /** It never writes the slot, which holds a deallocating referent until dealloc's last stage. */
    long loadRetained(long slot) {
        while (true) {
            long value = memory.load(slot);
            if (!pointers.isObject(value)) {
                return value;
            }
            long isa;
            Stripe stripe = sideTables.of(value);
            stripe.lock().lock();
            try {
                if (memory.load(slot) != value) {
                    continue;
                }
                if (dialect.checksWeakEntry() && !stripe.weakTable().hasEntry(value)) {
                    host.warn(Warning.WEAK_NOT_REGISTERED);
                    isa = NIL;
                } else {
                    isa = memory.load(value);
                    if (!classes.needsInitialize(isa)) {
                        return retainWeakReference(stripe, value, isa) ? value : NIL;
                    }
                }
            } finally {
                stripe.lock().unlock();
            }
            // Either call can run the program's code, which may need the lock.
            if (isa == NIL) {
                return arc.retain(value);
            }
            classes.initialize(isa);
        }
    }

    boolean retainWeakReference(Stripe stripe, long object, long isa) {
        CustomRetainRelease.Overrides overrides = classes.overridesOf(isa);
        return overrides != null ? overrides.retainWeakReference(object) : retainer.tryRetain(stripe, object, isa);
    }
}
