package dev.arccheck.spec.runtime;

import java.io.Serializable;

/** Everything that objc4 keeps for one address. */
public record ObjectState(Form form, Isa isa, SideRecord record, WeakEntry entry, WeakTable table)
        implements Serializable {
    /** What lives at the address. */
    public enum Form {
        PACKED,
        RAW,
        /** A class object or literal. It has a raw isa, so a weak store sets the flag in its record. */
        IMMORTAL,
        FREED
    }

    /** The fields of a packed isa. A bit that the release does not use, or the architecture lacks, is false. */
    public record Isa(
            long extraRc,
            boolean hasSidetableRc,
            boolean deallocating,
            boolean weaklyReferenced,
            boolean hasAssoc,
            boolean hasCxxDtor)
            implements Serializable {
        /** For every form but {@link Form#PACKED}. */
        public static final Isa NONE = new Isa(0, false, false, false, false, false);
    }

    /**
     * The address's word in {@code refcnts}.
     *
     * @param count the word without its two flag bits, so 2^61 or more when pinned
     */
    public record SideRecord(long count, boolean weaklyReferenced, boolean deallocating) implements Serializable {
        public static final SideRecord NONE = new SideRecord(0, false, false);
        public static final long PINNED = 1L << 61;
    }

    /** The address's weak entry. The capacity is 4 while it is inline. */
    public record WeakEntry(int referrers, int capacity) implements Serializable {
        public static final WeakEntry NONE = new WeakEntry(0, 0);
    }

    /** The weak table of the address's stripe. */
    public record WeakTable(int entries, int capacity) implements Serializable {}
}
