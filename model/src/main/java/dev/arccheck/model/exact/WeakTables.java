package dev.arccheck.model.exact;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ObjectState.WeakEntry;
import dev.arccheck.spec.runtime.ObjectState.WeakTable;
import dev.arccheck.spec.runtime.Warning;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which slots are registered to which object, and how large objc4's tables would be. Buckets are not modelled. */
final class WeakTables {
    private static final int INLINE = 4;

    private static final class Entry {
        final Set<Long> slots = new HashSet<>();
        int capacity = INLINE;
    }

    private final Map<Long, Entry> entries = new HashMap<>();
    private final int[] occupancy;
    private final int[] capacity;
    private final Architecture architecture;
    private final Environment environment;
    private final Host host;

    WeakTables(Architecture architecture, Environment environment, Host host) {
        this.architecture = architecture;
        this.environment = environment;
        this.host = host;
        occupancy = new int[architecture.stripes()];
        capacity = new int[architecture.stripes()];
    }

    void register(long referent, long slot) {
        Entry entry = entries.get(referent);
        if (entry == null) {
            entry = addEntry(referent);
        }
        boolean inline = entry.capacity == INLINE;
        if (entry.slots.size() >= (inline ? INLINE : entry.capacity * 3 / 4)) {
            entry.capacity *= 2;
            environment.crossed(inline ? Boundary.ENTRY_OUT_OF_LINE : Boundary.ENTRY_GROWTH);
        }
        if (!entry.slots.add(slot)) {
            throw new Undecided("an overwritten slot is registered twice");
        }
    }

    void unregister(long referent, long slot) {
        Entry entry = entries.get(referent);
        if (entry != null && !entry.slots.remove(slot)) {
            host.warn(Warning.WEAK_ERROR);
        } else if (entry != null && entry.slots.isEmpty() && entry.capacity == INLINE) {
            // An out-of-line entry stays, even empty, until its referent dies.
            removeEntry(referent);
        }
    }

    /** Zeroes the slots in {@code memory} that still hold a referent that is about to be freed. */
    void clear(long referent, Map<Long, Long> memory) {
        Entry entry = entries.get(referent);
        if (entry == null) {
            return;
        }
        for (long slot : entry.slots) {
            Long content = memory.get(slot);
            if (content == null) {
                throw new Undecided("an overwritten slot is still registered after it went out of scope");
            } else if (content == referent) {
                memory.put(slot, NIL);
            } else if (content != NIL) {
                host.warn(Warning.WEAK_ERROR);
            }
        }
        removeEntry(referent);
    }

    private Entry addEntry(long referent) {
        int stripe = stripe(referent);
        if (capacity[stripe] == 0) {
            capacity[stripe] = architecture.weakTableStart();
        } else if (occupancy[stripe] >= capacity[stripe] * 3 / 4) {
            capacity[stripe] *= 2;
            environment.crossed(Boundary.TABLE_GROWTH);
        }
        occupancy[stripe]++;
        Entry entry = new Entry();
        entries.put(referent, entry);
        return entry;
    }

    private void removeEntry(long referent) {
        int stripe = stripe(referent);
        entries.remove(referent);
        occupancy[stripe]--;
        if (capacity[stripe] >= architecture.weakTableShrinksFrom() && occupancy[stripe] <= capacity[stripe] / 16) {
            capacity[stripe] /= 8;
            environment.crossed(Boundary.TABLE_SHRINK);
        }
    }

    boolean isRegistered(long slot, long referent) {
        Entry entry = entries.get(referent);
        return entry != null && entry.slots.contains(slot);
    }

    WeakEntry entry(long referent) {
        Entry entry = entries.get(referent);
        return entry == null ? WeakEntry.NONE : new WeakEntry(entry.slots.size(), entry.capacity);
    }

    WeakTable table(long address) {
        return new WeakTable(occupancy[stripe(address)], capacity[stripe(address)]);
    }

    private int stripe(long address) {
        return Math.floorMod((address >>> 4) ^ (address >>> 9), architecture.stripes());
    }
}
