package dev.arccheck.reference;

/** A count as a whole, wherever its parts are kept: reading it, presetting it, and moving it out of the isa. */
final class Counts {
    private static final long IMMORTAL = -1;

    private final Dialect dialect;
    private final IsaLayout layout;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;

    Counts(Dialect dialect, IsaLayout layout, Memory memory, ClassTable classes, SideTables sideTables) {
        this.dialect = dialect;
        this.layout = layout;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
    }

    long retainCount(long object) {
        Stripe stripe = sideTables.of(object);
        stripe.lock().lock();
        try {
            long isa = memory.load(object);
            if (IsaLayout.isPacked(isa)) {
                return packedCount(stripe, object, isa);
            }
            return classes.of(isa).isImmortal()
                    ? IMMORTAL
                    : 1 + stripe.records().count(object);
        } finally {
            stripe.lock().unlock();
        }
    }

    private long packedCount(Stripe stripe, long object, long isa) {
        long side = IsaLayout.has(isa, layout.hasSidetableRc) ? stripe.records().count(object) : 0;
        return dialect.bias() + layout.extraRc(isa) + side;
    }

    /** If the isa is raw, the caller holds the stripe's lock. */
    boolean isDeallocating(Stripe stripe, long object, long isa) {
        return IsaLayout.isPacked(isa)
                ? layout.isDeallocating(isa)
                : stripe.records().has(object, Records.DEALLOCATING);
    }

    /** {@code sidetable_moveExtraRC_nolock}: the record takes over from a packed isa that was just replaced. */
    void moveToRecord(Stripe stripe, long object, long oldIsa) {
        Records records = stripe.records();
        // A record holds the count less one. Inside dealloc a 951.1 count is zero, which must not become -1.
        records.setCount(object, Math.max(packedCount(stripe, object, oldIsa) - 1, 0));
        if (layout.isDeallocating(oldIsa)) {
            records.setFlag(object, Records.DEALLOCATING);
        }
        if (IsaLayout.has(oldIsa, layout.weaklyReferenced)) {
            records.setFlag(object, Records.WEAKLY_REFERENCED);
        }
    }

    /** See {@link dev.arccheck.spec.runtime.CountPresets}. No other thread is at work. */
    void preset(long object, long count, boolean fromAbove) {
        Records records = sideTables.of(object).records();
        long isa = memory.load(object);
        if (classes.of(isa).isImmortal() || records.has(object, Records.PINNED)) {
            return;
        }
        if (!IsaLayout.isPacked(isa)) {
            records.setCount(object, count - 1);
            return;
        }
        long stored = count - dialect.bias();
        long inline = fromAbove ? stored % layout.rcHalf : Math.min(stored, layout.rcHalf + stored % layout.rcHalf);
        boolean everOverflowed = fromAbove || IsaLayout.has(isa, layout.hasSidetableRc);
        boolean flagged = stored > inline || (everOverflowed && !dialect.clearsSidetableFlag());
        records.setCount(object, stored - inline);
        memory.store(
                object,
                layout.withExtraRc(isa & ~layout.hasSidetableRc, inline) | (flagged ? layout.hasSidetableRc : 0));
    }
}
