package dev.arccheck.model.exact;

import dev.arccheck.spec.Release;

/**
 * All that differs between the releases.
 *
 * @param bias the part of a packed object's count that is stored nowhere
 * @param hasDeallocatingBit otherwise a count of zero is the mark, which later retains and releases leave alone
 * @param clearsSidetableFlag whether a borrow that empties the record clears has_sidetable_rc
 * @param coalesces whether one pool cell can stand for several autoreleases
 * @param filtersAutoreleases whether autorelease skips class objects and deallocating packed objects
 * @param loadChecksEntry whether a weak load complains of a value that has no weak entry
 * @param movesByCopy whether a weak move is a copy, a destroy of the source, and a write of nil to it
 * @param messagesRawOwner whether a raw object's first association counts as a message to it
 */
record Dialect(
        int bias,
        boolean hasDeallocatingBit,
        boolean clearsSidetableFlag,
        boolean coalesces,
        boolean filtersAutoreleases,
        boolean loadChecksEntry,
        boolean movesByCopy,
        boolean messagesRawOwner) {
    static Dialect of(Release release) {
        return switch (release) {
            case OBJC4_779_1 -> new Dialect(1, true, false, false, false, false, true, false);
            case OBJC4_951_1 -> new Dialect(0, false, true, true, true, true, false, true);
        };
    }
}
