package dev.arccheck.spec;

import static dev.arccheck.spec.IsaField.CLASS;
import static dev.arccheck.spec.IsaField.DEALLOCATING;
import static dev.arccheck.spec.IsaField.EXTRA_RC;
import static dev.arccheck.spec.IsaField.HAS_ASSOC;
import static dev.arccheck.spec.IsaField.HAS_CXX_DTOR;
import static dev.arccheck.spec.IsaField.HAS_SIDETABLE_RC;
import static dev.arccheck.spec.IsaField.MAGIC;
import static dev.arccheck.spec.IsaField.NONPOINTER;
import static dev.arccheck.spec.IsaField.WEAKLY_REFERENCED;

import java.util.List;
import java.util.Locale;

/** The constants of one build of objc4. {@link #TINY} scales them down, so that every boundary is a few steps away. */
public enum Architecture {
    X86_64(64),
    ARM64(8),
    ARM64E(64),
    TINY(2);

    private final int stripes;

    Architecture(int stripes) {
        this.stripes = stripes;
    }

    /** The width of a field of the packed isa, or 0 if this architecture lacks it. */
    public int width(IsaField field) {
        return switch (field) {
            case NONPOINTER, HAS_ASSOC, WEAKLY_REFERENCED, HAS_SIDETABLE_RC -> 1;
            case HAS_CXX_DTOR, DEALLOCATING -> this == ARM64E ? 0 : 1;
            case MAGIC -> this == ARM64E ? 0 : 6;
            case CLASS ->
                switch (this) {
                    case X86_64 -> 44;
                    case ARM64 -> 33;
                    case ARM64E -> 52;
                    case TINY -> 50;
                };
            case EXTRA_RC ->
                switch (this) {
                    case X86_64, ARM64E -> 8;
                    case ARM64 -> 19;
                    case TINY -> 2;
                };
        };
    }

    /** The fields of the packed isa from bit 0 up, with no gaps. */
    public List<IsaField> isaFields() {
        return this == ARM64E
                ? List.of(NONPOINTER, HAS_ASSOC, WEAKLY_REFERENCED, CLASS, HAS_SIDETABLE_RC, EXTRA_RC)
                : List.of(
                        NONPOINTER,
                        HAS_ASSOC,
                        HAS_CXX_DTOR,
                        CLASS,
                        MAGIC,
                        WEAKLY_REFERENCED,
                        DEALLOCATING,
                        HAS_SIDETABLE_RC,
                        EXTRA_RC);
    }

    /** The value of the magic field. */
    public int magic() {
        return switch (this) {
            case X86_64, TINY -> 0x3b;
            case ARM64 -> 0x1a;
            case ARM64E -> 0;
        };
    }

    /** RC_HALF: what one transcription moves to the side table, and one borrow takes back. */
    public long rcHalf() {
        return 1L << (width(EXTRA_RC) - 1);
    }

    public int stripes() {
        return stripes;
    }

    /** The size of a weak table after its first insert. */
    public int weakTableStart() {
        return this == TINY ? 4 : 64;
    }

    /** The smallest weak table that may shrink. */
    public int weakTableShrinksFrom() {
        return this == TINY ? 32 : 1024;
    }

    public int poolPageCells() {
        return this == TINY ? 8 : 505;
    }

    /** How many autoreleases one pool cell can stand for, in a release that coalesces them. */
    public int autoreleasesPerCell() {
        return this == TINY ? 4 : 65536;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
