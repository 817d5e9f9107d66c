package dev.arccheck.spec;

import java.util.Locale;

/** A field of the packed isa word. */
public enum IsaField {
    NONPOINTER,
    HAS_ASSOC,
    HAS_CXX_DTOR,
    CLASS,
    MAGIC,
    WEAKLY_REFERENCED,
    /** Present but unused in 951.1. */
    DEALLOCATING,
    HAS_SIDETABLE_RC,
    EXTRA_RC;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
