package dev.arccheck.reference;

import dev.arccheck.spec.Release;

/**
 * Everything that differs between the releases of objc4.
 *
 * @param biased extra_rc holds the count less one, so the final release sets a deallocating bit, and retains and
 *     releases inside dealloc still count. Otherwise a count of zero is the mark, and nothing changes it again.
 * @param clearsSidetableFlag a borrow that empties the record clears has_sidetable_rc
 * @param checksWeakEntry a weak load reports a value that has no weak entry
 * @param coalesces repeated autoreleases of an object share a pool cell
 * @param filtersAutoreleases class objects and deallocating packed objects stay out of the pool
 * @param copiesOnMove a weak move retains its referent and registers the destination, as a copy does
 * @param initializesRawOwner the first association of an object with a raw isa runs its class's +initialize
 */
record Dialect(
        boolean biased,
        boolean clearsSidetableFlag,
        boolean checksWeakEntry,
        boolean coalesces,
        boolean filtersAutoreleases,
        boolean copiesOnMove,
        boolean initializesRawOwner) {

    static Dialect of(Release release) {
        return switch (release) {
            case OBJC4_779_1 -> new Dialect(true, false, false, false, false, true, false);
            case OBJC4_951_1 -> new Dialect(false, true, true, true, true, false, true);
        };
    }

    /** The part of the count that a packed isa does not store. */
    long bias() {
        return biased ? 1 : 0;
    }
}
