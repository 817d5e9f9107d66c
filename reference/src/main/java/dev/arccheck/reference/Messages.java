package dev.arccheck.reference;

import dev.arccheck.spec.runtime.CustomRetainRelease;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What counting looks like from outside: initialize the class, then call an override or the root method. */
final class Messages {
    private final Dialect dialect;
    private final IsaLayout layout;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final Retainer retainer;
    private final Releaser releaser;
    private final Counts counts;
    private final Deallocator deallocator;
    private final Parking parking;

    Messages(
            Dialect dialect,
            IsaLayout layout,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            Retainer retainer,
            Releaser releaser,
            Counts counts,
            Deallocator deallocator,
            Parking parking) {
        this.dialect = dialect;
        this.layout = layout;
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.retainer = retainer;
        this.releaser = releaser;
        this.counts = counts;
        this.deallocator = deallocator;
        this.parking = parking;
    }

    /** Like {@link #release}, it takes over from {@link FastPaths}, which has dealt with nil and tagged pointers. */
    long retain(long object) {
        long isa = memory.load(object);
        if (ClassTable.dispatches(isa)) {
            CustomRetainRelease.Overrides overrides = lookUp(isa);
            return overrides != null ? overrides.retain(object) : rootRetain(object);
        }
        retainer.retain(object, isa);
        return object;
    }

    void release(long object) {
        long isa = memory.load(object);
        if (ClassTable.dispatches(isa)) {
            CustomRetainRelease.Overrides overrides = lookUp(isa);
            if (overrides != null) {
                overrides.release(object);
            } else {
                rootRelease(object);
            }
        } else if (releaser.release(object, isa)) {
            deallocator.dealloc(object);
        }
    }

    long autorelease(ThreadState thread, long object) {
        if (!pointers.isObject(object)) {
            return object;
        }
        CustomRetainRelease.Overrides overrides = lookUp(memory.load(object));
        return overrides != null ? overrides.autorelease(thread, object) : rootAutorelease(thread, object);
    }

    private CustomRetainRelease.@Nullable Overrides lookUp(long isa) {
        classes.initialize(isa);
        return classes.overridesOf(isa);
    }

    long rootRetain(long object) {
        retainer.retain(object, memory.load(object));
        return object;
    }

    void rootRelease(long object) {
        if (releaser.release(object, memory.load(object))) {
            deallocator.dealloc(object);
        }
    }

    long rootAutorelease(ThreadState thread, long object) {
        if (parking.parkAutoreleased(thread, object)) {
            return object;
        }
        if (!dialect.filtersAutoreleases() || belongsInPool(memory.load(object))) {
            thread.pools.add(object);
        }
        return object;
    }

    private boolean belongsInPool(long isa) {
        return IsaLayout.isPacked(isa)
                ? !layout.isDeallocating(isa)
                : classes.of(isa).kind != ObjcClass.Kind.CLASS_OBJECT;
    }

    long retainCount(long object) {
        if (!pointers.isObject(object)) {
            return object;
        }
        classes.initialize(memory.load(object));
        return counts.retainCount(object);
    }

    boolean tryRetain(long object) {
        return !pointers.isObject(object) || underLock(object, this::rootTryRetain);
    }

    boolean isDeallocating(long object) {
        return pointers.isObject(object) && underLock(object, this::rootIsDeallocating);
    }

    /** The caller holds the stripe's lock. */
    boolean rootTryRetain(long object) {
        return retainer.tryRetain(sideTables.of(object), object, memory.load(object));
    }

    /** The caller holds the stripe's lock. */
    boolean rootIsDeallocating(long object) {
        return counts.isDeallocating(sideTables.of(object), object, memory.load(object));
    }

    private boolean underLock(long object, LongPredicate method) {
        classes.initialize(memory.load(object));
        Lock lock = sideTables.of(object).lock();
        lock.lock();
        try {
            return method.test(object);
        } finally {
            lock.unlock();
        }
    }
}
