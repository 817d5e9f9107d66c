package dev.arccheck.reference;

/** The root retain and tryRetain: a CAS on the isa, and a transcription to the side table when extra_rc is full. */
final class Retainer {
    private final Dialect dialect;
    private final IsaLayout layout;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;

    Retainer(Dialect dialect, IsaLayout layout, Memory memory, ClassTable classes, SideTables sideTables) {
        this.dialect = dialect;
        this.layout = layout;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
    }

    /** Retains the object, whose isa the caller has just loaded. */
    void retain(long object, long isa) {
        while (IsaLayout.isPacked(isa) && !layout.isFull(isa)) {
            if (ignoresRetains(isa) || memory.cas(object, isa, isa + layout.rcOne)) {
                return;
            }
            isa = memory.load(object);
        }
        retainSlow(object);
    }

    private void retainSlow(long object) {
        Stripe stripe = sideTables.of(object);
        stripe.lock().lock();
        try {
            // The isa may have changed, or become raw, while this thread waited.
            retainLocked(stripe, object, memory.load(object), false);
        } finally {
            stripe.lock().unlock();
        }
    }

    /** Retains the object unless it is deallocating. The caller holds its stripe's lock, and loaded the isa under it. */
    boolean tryRetain(Stripe stripe, long object, long isa) {
        return retainLocked(stripe, object, isa, true);
    }

    private boolean retainLocked(Stripe stripe, long object, long isa, boolean trying) {
        while (IsaLayout.isPacked(isa)) {
            if (trying ? layout.isDeallocating(isa) : ignoresRetains(isa)) {
                return false;
            }
            if (layout.isFull(isa) ? transcribe(stripe, object, isa) : memory.cas(object, isa, isa + layout.rcOne)) {
                return true;
            }
            isa = memory.load(object);
        }
        return retainRaw(stripe, object, isa, trying);
    }

    /** One more than a full extra_rc is two halves. Readers of the record wait for the lock meanwhile. */
    private boolean transcribe(Stripe stripe, long object, long isa) {
        if (!memory.cas(object, isa, layout.withExtraRc(isa, layout.rcHalf) | layout.hasSidetableRc)) {
            return false;
        }
        stripe.records().add(object, layout.rcHalf);
        return true;
    }

    private boolean retainRaw(Stripe stripe, long object, long isa, boolean trying) {
        if (classes.of(isa).isImmortal()) {
            return true;
        }
        if (trying && stripe.records().has(object, Records.DEALLOCATING)) {
            return false;
        }
        stripe.records().add(object, 1);
        return true;
    }

    private boolean ignoresRetains(long isa) {
        return layout.isDeallocating(isa) && !dialect.biased();
    }
}
