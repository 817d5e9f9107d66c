package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ArcRuntime;

/**
 * {@code objc_moveWeak} as one thread sees it in 779.1: a copy, after which the source is destroyed and cleared. Apple's
 * unlocks between those steps, and can lose a racing store. Here they share one critical section.
 */
final class CopyingMoves {
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final WeakLoads loads;
    private final WeakStores stores;
    private final ArcRuntime arc;

    CopyingMoves(
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            WeakLoads loads,
            WeakStores stores,
            ArcRuntime arc) {
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.loads = loads;
        this.stores = stores;
        this.arc = arc;
    }

    void move(long destination, long source) {
        // The copy's reference may be the last, so it is released with no lock held.
        arc.release(moveRetained(destination, source));
    }

    /** Returns the object that it retained, or nil. */
    private long moveRetained(long destination, long source) {
        while (true) {
            long value = memory.load(source);
            long isa;
            Stripe stripe = sideTables.of(value);
            stripe.lock().lock();
            try {
                if (memory.load(source) != value) {
                    continue;
                }
                if (!pointers.isObject(value)) {
                    stores.transfer(stripe, destination, value, source, value);
                    return NIL;
                }
                if (!stripe.weakTable().lists(value, source)) {
                    break;
                }
                isa = memory.load(value);
                if (!classes.needsInitialize(isa)) {
                    long retained = loads.retainWeakReference(stripe, value, isa) ? value : NIL;
                    stores.transfer(stripe, destination, retained, source, value);
                    return retained;
                }
            } finally {
                stripe.lock().unlock();
            }
            classes.initialize(isa);
        }
        moveInSteps(destination, source);
        return NIL;
    }

    /** For a slot that was overwritten directly. No race on it is defined, and its report must follow the release. */
    private void moveInSteps(long destination, long source) {
        long retained = loads.loadRetained(source);
        stores.init(destination, retained, WeakStores.OnRefusal.ABORT);
        arc.release(retained);
        stores.destroy(source);
        memory.store(source, NIL);
    }
}
