package dev.arccheck.kit.internal.execute.order;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The locations of one run. Every access looks one up, so this is a table that neither boxes a key nor makes one. */
@SuppressWarnings("ReferenceEquality") // a location is in one object, not in an equal one
final class Locations {
    private final List<Location> all = new ArrayList<>();
    private @Nullable Location[] buckets = new Location[64];
    private boolean anyImprecise;

    Location at(@Nullable Object object, long index) {
        Location found = find(object, index);
        if (found != null) {
            return found;
        }
        Location location = new Location(object, index);
        all.add(location);
        anyImprecise |= index == HappensBefore.ANYWHERE;
        if (all.size() <= buckets.length) {
            link(location);
        } else {
            buckets = new Location[4 * buckets.length];
            all.forEach(this::link);
        }
        return location;
    }

    @Nullable
    Location anywhereIn(@Nullable Object object) {
        return anyImprecise ? find(object, HappensBefore.ANYWHERE) : null;
    }

    Stream<Location> of(@Nullable Object object) {
        return all.stream().filter(location -> location.object == object);
    }

    private @Nullable Location find(@Nullable Object object, long index) {
        Location location = buckets[bucket(object, index)];
        while (location != null && (location.object != object || location.index != index)) {
            location = location.next;
        }
        return location;
    }

    private void link(Location location) {
        int bucket = bucket(location.object, location.index);
        location.next = buckets[bucket];
        buckets[bucket] = location;
    }

    private int bucket(@Nullable Object object, long index) {
        return (System.identityHashCode(object) + Long.hashCode(index * 0x9e3779b97f4a7c15L)) & (buckets.length - 1);
    }
}
