package dev.arccheck.reference;

import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Warning;

/** The root release: a CAS on the isa, and a borrow from the side table when extra_rc is empty. */
final class Releaser {
    /** How one round of a CAS loop ended. */
    private enum Round {
        RETRY,
        RELEASED,
        FINAL
    }

    private final Dialect dialect;
    private final IsaLayout layout;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final Host host;

    Releaser(Dialect dialect, IsaLayout layout, Memory memory, ClassTable classes, SideTables sideTables, Host host) {
        this.dialect = dialect;
        this.layout = layout;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.host = host;
    }

    /** Releases the object, whose isa the caller has just loaded. Returns whether the caller must now deallocate it. */
    boolean release(long object, long isa) {
        while (IsaLayout.isPacked(isa) && !mayBorrow(isa)) {
            Round round = releaseInline(object, isa);
            if (round != Round.RETRY) {
                return round == Round.FINAL;
            }
            isa = memory.load(object);
        }
        return releaseSlow(object);
    }

    private boolean releaseSlow(long object) {
        Stripe stripe = sideTables.of(object);
        stripe.lock().lock();
        try {
            // The isa may have changed, or become raw, while this thread waited.
            return releaseLocked(stripe, object, memory.load(object));
        } finally {
            stripe.lock().unlock();
        }
    }

    private boolean releaseLocked(Stripe stripe, long object, long isa) {
        while (IsaLayout.isPacked(isa)) {
            boolean borrows = mayBorrow(isa) && stripe.records().count(object) != 0;
            Round round = borrows ? borrow(stripe, object, isa) : releaseInline(object, isa);
            if (round != Round.RETRY) {
                return round == Round.FINAL;
            }
            isa = memory.load(object);
        }
        return !classes.of(isa).isImmortal() && stripe.records().release(object);
    }

    private boolean mayBorrow(long isa) {
        return layout.isEmpty(isa) && IsaLayout.has(isa, layout.hasSidetableRc);
    }

    private Round releaseInline(long object, long isa) {
        if (layout.isEmpty(isa)) {
            return markDeallocating(object, isa);
        }
        long released = isa - layout.rcOne;
        if (!memory.casRelease(object, isa, released)) {
            return Round.RETRY;
        }
        return layout.isDeallocating(released) && !dialect.biased() ? Round.FINAL : Round.RELEASED;
    }

    /** Nothing is left to subtract or borrow. A 951.1 object gets here only when it is deallocating already. */
    private Round markDeallocating(long object, long isa) {
        if (layout.isDeallocating(isa)) {
            if (dialect.biased()) {
                host.warn(Warning.OVERRELEASE);
            }
            return Round.RELEASED;
        }
        return memory.cas(object, isa, isa | layout.deallocating) ? Round.FINAL : Round.RETRY;
    }

    /** Takes RC_HALF from the record and installs one less. A release that borrows is never the final one. */
    private Round borrow(Stripe stripe, long object, long isa) {
        boolean emptied = stripe.records().borrow(object, layout.rcHalf) == 0;
        if (install(object, isa, emptied)) {
            return Round.RELEASED;
        }
        // The second attempt leaves the side table alone, since touching it can cancel a reservation every time.
        long current = memory.load(object);
        boolean fits = layout.extraRc(current) + layout.rcHalf - 1 <= layout.maxExtraRc();
        if (fits && install(object, current, emptied)) {
            return Round.RELEASED;
        }
        stripe.records().add(object, layout.rcHalf);
        return Round.RETRY;
    }

    /** The isa is still packed: making it raw takes the lock that this thread holds. */
    private boolean install(long object, long isa, boolean emptied) {
        long refilled = isa + (layout.rcHalf - 1) * layout.rcOne;
        if (emptied && dialect.clearsSidetableFlag()) {
            refilled &= ~layout.hasSidetableRc;
        }
        return memory.casRelease(object, isa, refilled);
    }
}
