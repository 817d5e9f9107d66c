package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AtomicStructs;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Policy;

/** Property accessors. A release can run any code, so the old value is released after the unlock. */
final class Accessors {
    private final StripedLocks propertyLocks;
    private final StripedLocks structLocks;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final ArcRuntime arc;
    private final Host host;

    Accessors(
            Architecture architecture,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            ArcRuntime arc,
            Host host) {
        propertyLocks = new StripedLocks(architecture);
        structLocks = new StripedLocks(architecture);
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.arc = arc;
        this.host = host;
    }

    /** The retain is under the lock, before a racing setter can release the value. */
    long getRetained(long ivar) {
        Lock lock = propertyLocks.at(propertyLocks.indexOf(ivar));
        lock.lock();
        try {
            return arc.retain(memory.load(ivar));
        } finally {
            lock.unlock();
        }
    }

    void set(long ivar, long value, Policy policy) {
        if (!policy.copies() && memory.load(ivar) == value) {
            return;
        }
        long held = policy.copies() ? copy(value) : arc.retain(value);
        arc.release(policy.atomic() ? exchangeUnderLock(ivar, held) : exchange(ivar, held));
    }

    private long copy(long value) {
        if (pointers.isObject(value)) {
            classes.initialize(memory.load(value));
        }
        return value == NIL ? NIL : host.copy(value);
    }

    private long exchangeUnderLock(long ivar, long value) {
        Lock lock = propertyLocks.at(propertyLocks.indexOf(ivar));
        lock.lock();
        try {
            return exchange(ivar, value);
        } finally {
            lock.unlock();
        }
    }

    private long exchange(long ivar, long value) {
        long old = memory.load(ivar);
        memory.store(ivar, value);
        return old;
    }

    /** Either end may be the property, so both are locked, the lower stripe first. */
    void copyStruct(AtomicStructs.Struct destination, AtomicStructs.Struct source) {
        int one = structLocks.indexOf(destination.address);
        int other = structLocks.indexOf(source.address);
        Lock first = structLocks.at(Math.min(one, other));
        Lock second = structLocks.at(Math.max(one, other));
        first.lock();
        if (one != other) {
            second.lock();
        }
        for (int i = 0; i < source.words.length; i++) {
            destination.words[i] = source.words[i];
        }
        if (one != other) {
            second.unlock();
        }
        first.unlock();
    }
}
