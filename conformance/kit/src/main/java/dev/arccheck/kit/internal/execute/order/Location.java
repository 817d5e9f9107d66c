package dev.arccheck.kit.internal.execute.order;

import org.jspecify.annotations.Nullable;

/** One field, element or lock, and what has been done to it in this run. */
final class Location {
    final @Nullable Object object;
    final long index;

    /** The next in its bucket of {@link Locations}. */
    @Nullable
    Location next;

    /** What a thread that reads this location with acquire order is ordered after. */
    @Nullable
    Clock released;

    /** Its latest atomic stores, if stale reads are being followed and it has had any. */
    @Nullable
    Stores stores;

    /** When each thread last wrote it, if waits are being followed. */
    int @Nullable [] writtenAt;

    /** Its plain accesses, if it has had any. */
    DataRaces.@Nullable History plain;

    Location(@Nullable Object object, long index) {
        this.index = index;
        this.object = object;
    }
}
