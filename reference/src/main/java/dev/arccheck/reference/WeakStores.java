package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.Fault;

/** The weak entry points that write a slot. A slot is guarded by the lock of the value that it holds. */
final class WeakStores {
    /** What a store does with a value that is deallocating, or refuses weak references. */
    enum OnRefusal {
        ABORT,
        STORE_NIL
    }

    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final Counts counts;
    private final Instances instances;

    WeakStores(
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            Counts counts,
            Instances instances) {
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.counts = counts;
        this.instances = instances;
    }

    long init(long slot, long value, OnRefusal onRefusal) {
        if (value == NIL) {
            memory.store(slot, NIL);
            return NIL;
        }
        initializeClassOf(value);
        Stripe stripe = sideTables.of(value);
        stripe.lock().lock();
        try {
            return assign(stripe, slot, value, onRefusal);
        } finally {
            stripe.lock().unlock();
        }
    }

    long store(long slot, long value, OnRefusal onRefusal) {
        initializeClassOf(value);
        Stripe newStripe = sideTables.of(value);
        while (true) {
            long old = memory.load(slot);
            Stripe oldStripe = sideTables.of(old);
            Stripe.lockTwo(oldStripe, newStripe);
            try {
                if (memory.load(slot) == old) {
                    unregister(oldStripe, slot, old);
                    return assign(newStripe, slot, value, onRefusal);
                }
            } finally {
                Stripe.unlockTwo(oldStripe, newStripe);
            }
        }
    }

    /** The slot keeps its bits. */
    void destroy(long slot) {
        while (true) {
            long old = memory.load(slot);
            Stripe stripe = sideTables.of(old);
            stripe.lock().lock();
            try {
                if (memory.load(slot) == old) {
                    unregister(stripe, slot, old);
                    return;
                }
            } finally {
                stripe.lock().unlock();
            }
        }
    }

    /** One critical section, and no retain. A deallocating referent moves too, and is zeroed in its new slot. */
    void move(long destination, long source) {
        for (long value = memory.load(source); value != NIL; value = memory.load(source)) {
            Stripe stripe = sideTables.of(value);
            stripe.lock().lock();
            try {
                if (memory.load(source) == value) {
                    if (pointers.isObject(value)) {
                        stripe.weakTable().unregister(value, source);
                        stripe.weakTable().register(value, destination);
                    }
                    memory.store(destination, value);
                    memory.store(source, NIL);
                    return;
                }
            } finally {
                stripe.lock().unlock();
            }
        }
        memory.store(destination, NIL);
    }

    /** Ends a {@link CopyingMoves move by copy}. The caller holds the lock of {@code old}, which the source holds. */
    void transfer(Stripe stripe, long destination, long copied, long source, long old) {
        assign(stripe, destination, copied, OnRefusal.ABORT);
        unregister(stripe, source, old);
        memory.store(source, NIL);
    }

    /** +initialize may use weak references itself, so it runs before any lock is taken. */
    private void initializeClassOf(long value) {
        if (pointers.isObject(value)) {
            classes.initialize(memory.load(value));
        }
    }

    private void unregister(Stripe stripe, long slot, long old) {
        if (pointers.isObject(old)) {
            stripe.weakTable().unregister(old, slot);
        }
    }

    private long assign(Stripe stripe, long slot, long value, OnRefusal onRefusal) {
        long stored = pointers.isObject(value) ? register(stripe, slot, value, onRefusal) : value;
        memory.store(slot, stored);
        return stored;
    }

    /** Returns what the slot is to hold. */
    private long register(Stripe stripe, long slot, long object, OnRefusal onRefusal) {
        long isa = memory.load(object);
        if (!allowsWeakReference(stripe, object, isa)) {
            if (onRefusal == OnRefusal.ABORT) {
                throw Fault.abort("cannot form a weak reference to an object that is deallocating, or refuses one");
            }
            return NIL;
        }
        stripe.weakTable().register(object, slot);
        instances.setWeaklyReferenced(stripe, object, isa);
        return object;
    }

    private boolean allowsWeakReference(Stripe stripe, long object, long isa) {
        CustomRetainRelease.Overrides overrides = classes.overridesOf(isa);
        return overrides != null ? overrides.allowsWeakReference(object) : !counts.isDeallocating(stripe, object, isa);
    }
}
