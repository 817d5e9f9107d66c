package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Ivars;

/** Makes and frees objects, and changes the parts of an isa that are not its count. */
final class Instances {
    /** The isa and three ivars. Every instance has room for them, so that it can change to any class. */
    static final int WORDS = 4;

    private final IsaLayout layout;
    private final Memory memory;
    private final Allocator allocator;
    private final SideTables sideTables;
    private final Counts counts;

    Instances(IsaLayout layout, Memory memory, SideTables sideTables, Counts counts) {
        this.layout = layout;
        this.memory = memory;
        this.allocator = new Allocator(memory, Allocator.CHUNKS, WORDS);
        this.sideTables = sideTables;
        this.counts = counts;
    }

    static long ivar(long object, Ivars.Kind kind) {
        int word = switch (kind) {
            case STRONG -> 1;
            case WEAK -> 2;
            case UNRETAINED -> 3;
        };
        return object + word * Memory.WORD;
    }

    long create(ObjcClass cls) {
        return initIsa(allocator.allocate(NIL), cls);
    }

    long createBeside(long neighbour, ObjcClass cls) {
        return initIsa(allocator.allocateBeside(neighbour, NIL), cls);
    }

    private long initIsa(long object, ObjcClass cls) {
        memory.store(object, layout.fresh(cls));
        return object;
    }

    void free(long object) {
        allocator.free(object);
    }

    long live() {
        return allocator.liveBlocks();
    }

    /** The caller holds the stripe's lock, and loaded the isa under it. */
    void setWeaklyReferenced(Stripe stripe, long object, long isa) {
        if (IsaLayout.isPacked(isa)) {
            setFlag(object, isa, layout.weaklyReferenced);
        } else {
            stripe.records().setFlag(object, Records.WEAKLY_REFERENCED);
        }
    }

    void setHasAssociations(long object) {
        setFlag(object, memory.load(object), layout.hasAssoc);
    }

    /** A raw isa has no room for the flag, so it is always taken to be set. */
    boolean mayHaveAssociations(long isa) {
        return !IsaLayout.isPacked(isa) || IsaLayout.has(isa, layout.hasAssoc);
    }

    private void setFlag(long object, long isa, long flag) {
        while (IsaLayout.isPacked(isa) && !IsaLayout.has(isa, flag) && !memory.cas(object, isa, isa | flag)) {
            isa = memory.load(object);
        }
    }

    /** {@code changeIsa}. A raw object never becomes packed again. */
    void setClass(long object, ObjcClass cls) {
        if (cls.has(ClassFlag.RAW_ISA)) {
            makeRaw(object, cls);
            return;
        }
        while (true) {
            long isa = memory.load(object);
            long changed = IsaLayout.isPacked(isa) ? layout.withClass(isa, cls) : cls.address;
            if (memory.cas(object, isa, changed)) {
                return;
            }
        }
    }

    /** The lock keeps other threads from reading the count while it is in neither the isa nor the record. */
    private void makeRaw(long object, ObjcClass cls) {
        Stripe stripe = sideTables.of(object);
        stripe.lock().lock();
        try {
            long isa;
            do {
                isa = memory.load(object);
            } while (!memory.cas(object, isa, cls.address));
            if (IsaLayout.isPacked(isa)) {
                counts.moveToRecord(stripe, object, isa);
            }
        } finally {
            stripe.lock().unlock();
        }
    }
}
