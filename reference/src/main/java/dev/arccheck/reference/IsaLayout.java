package dev.arccheck.reference;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ClassFlag;

/** Reads and builds isa words. The mask of a field that the release or architecture lacks is 0. */
final class IsaLayout {
    static final long NONPOINTER = 1;

    final long hasAssoc;
    final long hasCxxDtor;
    final long weaklyReferenced;
    final long deallocating;
    final long hasSidetableRc;

    /** One count, as an increment of the whole word. */
    final long rcOne;

    /** A plain count. */
    final long rcHalf;

    private final long classMask;
    private final long rcMask;
    private final int rcShift;
    private final long freshBits;
    private final long deathMask;

    IsaLayout(Profile profile) {
        Architecture architecture = profile.architecture();
        Dialect dialect = Dialect.of(profile.release());
        hasAssoc = mask(architecture, IsaField.HAS_ASSOC);
        hasCxxDtor = mask(architecture, IsaField.HAS_CXX_DTOR);
        weaklyReferenced = mask(architecture, IsaField.WEAKLY_REFERENCED);
        deallocating = dialect.biased() ? mask(architecture, IsaField.DEALLOCATING) : 0;
        hasSidetableRc = mask(architecture, IsaField.HAS_SIDETABLE_RC);
        classMask = mask(architecture, IsaField.CLASS);
        rcMask = mask(architecture, IsaField.EXTRA_RC);
        rcShift = Long.numberOfTrailingZeros(rcMask);
        rcOne = 1L << rcShift;
        rcHalf = architecture.rcHalf();
        long magic = architecture.magic() * Long.lowestOneBit(mask(architecture, IsaField.MAGIC));
        freshBits = withExtraRc(NONPOINTER | magic, 1 - dialect.bias());
        deathMask = dialect.biased() ? deallocating : rcMask | hasSidetableRc;
    }

    private static long mask(Architecture architecture, IsaField field) {
        int shift = architecture.isaFields().stream()
                .takeWhile(lower -> lower != field)
                .mapToInt(architecture::width)
                .sum();
        return ((1L << architecture.width(field)) - 1) << shift;
    }

    static boolean isPacked(long isa) {
        return (isa & NONPOINTER) != 0;
    }

    static boolean has(long isa, long flags) {
        return (isa & flags) != 0;
    }

    /** The isa of a new instance, whose count is 1. */
    long fresh(ObjcClass cls) {
        return cls.has(ClassFlag.RAW_ISA) ? cls.address : withClass(freshBits, cls);
    }

    /** The class pointer of a packed or raw isa. */
    long classOf(long isa) {
        return isa & classMask;
    }

    long withClass(long isa, ObjcClass cls) {
        long destructorBit = cls.has(ClassFlag.DESTRUCTOR) ? hasCxxDtor : 0;
        return (isa & ~(classMask | hasCxxDtor)) | cls.address | destructorBit;
    }

    long extraRc(long isa) {
        return isa >>> rcShift;
    }

    long withExtraRc(long isa, long extraRc) {
        return (isa & ~rcMask) | (extraRc << rcShift);
    }

    long maxExtraRc() {
        return 2 * rcHalf - 1;
    }

    boolean isFull(long isa) {
        return (isa & rcMask) == rcMask;
    }

    boolean isEmpty(long isa) {
        return (isa & rcMask) == 0;
    }

    /** Whether the deallocating bit is set or, in a release without that bit, no count is left. */
    boolean isDeallocating(long isa) {
        return (isa & deathMask) == deallocating;
    }
}
