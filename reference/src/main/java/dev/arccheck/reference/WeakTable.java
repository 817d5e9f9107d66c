package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.Warning;
import java.util.stream.LongStream;

/**
 * A stripe's weak table: for each referent, an entry that lists the slots registered to it. An entry has four inline
 * cells, and moves to a hashed set for good at its fifth slot. The caller holds the stripe's lock.
 */
final class WeakTable {
    private static final int INLINE_CELLS = 4;
    private static final int FIRST_SET_CAPACITY = 8;

    private final AddressTable entries = new AddressTable(INLINE_CELLS);
    private final Architecture architecture;
    private final Memory memory;
    private final Host host;

    WeakTable(Architecture architecture, Memory memory, Host host) {
        this.architecture = architecture;
        this.memory = memory;
        this.host = host;
    }

    void register(long referent, long slot) {
        int entry = entries.find(referent);
        if (entry == AddressTable.ABSENT) {
            entries.growIfDue(architecture.weakTableStart());
            entries.setWord(entries.insert(referent), 0, slot);
            return;
        }
        AddressTable set = entries.nested(entry);
        if (set == null) {
            int cell = inlineCellOf(entry, NIL);
            if (cell != AddressTable.ABSENT) {
                entries.setWord(entry, cell, slot);
                return;
            }
            set = moveOutOfLine(entry);
        }
        set.growIfDue(FIRST_SET_CAPACITY);
        set.insert(slot);
    }

    /** It does not write the slot. As in objc4, an out-of-line entry that is left empty stays. */
    void unregister(long referent, long slot) {
        int entry = entries.find(referent);
        if (entry == AddressTable.ABSENT) {
            return;
        }
        AddressTable set = entries.nested(entry);
        int cell = set == null ? inlineCellOf(entry, slot) : set.find(slot);
        if (cell == AddressTable.ABSENT) {
            host.warn(Warning.WEAK_ERROR);
        } else if (set != null) {
            set.remove(cell);
        } else {
            entries.setWord(entry, cell, NIL);
            if (inlineCount(entry) == 0) {
                remove(entry);
            }
        }
    }

    /** Zeroes the slots of a dying referent, and drops its entry. */
    void clear(long referent) {
        int entry = entries.find(referent);
        if (entry == AddressTable.ABSENT) {
            return;
        }
        AddressTable set = entries.nested(entry);
        int cells = set == null ? INLINE_CELLS : set.capacity();
        for (int cell = 0; cell < cells; cell++) {
            long slot = set == null ? entries.word(entry, cell) : set.key(cell);
            if (slot != NIL) {
                zero(slot, referent);
            }
        }
        remove(entry);
    }

    private void zero(long slot, long referent) {
        long content = memory.load(slot);
        if (content == referent) {
            memory.store(slot, NIL);
        } else if (content != NIL) {
            host.warn(Warning.WEAK_ERROR);
        }
    }

    private void remove(int entry) {
        entries.remove(entry);
        int capacity = entries.capacity();
        if (capacity >= architecture.weakTableShrinksFrom() && entries.count() <= capacity / 16) {
            entries.resize(capacity / 8);
        }
    }

    private AddressTable moveOutOfLine(int entry) {
        AddressTable set = new AddressTable(0);
        set.resize(FIRST_SET_CAPACITY);
        for (int cell = 0; cell < INLINE_CELLS; cell++) {
            set.insert(entries.word(entry, cell));
        }
        entries.setNested(entry, set);
        return set;
    }

    private int inlineCellOf(int entry, long content) {
        for (int cell = 0; cell < INLINE_CELLS; cell++) {
            if (entries.word(entry, cell) == content) {
                return cell;
            }
        }
        return AddressTable.ABSENT;
    }

    private int inlineCount(int entry) {
        int count = 0;
        for (int cell = 0; cell < INLINE_CELLS; cell++) {
            if (entries.word(entry, cell) != NIL) {
                count++;
            }
        }
        return count;
    }

    boolean hasEntry(long referent) {
        return entries.find(referent) != AddressTable.ABSENT;
    }

    boolean lists(long referent, long slot) {
        int entry = entries.find(referent);
        if (entry == AddressTable.ABSENT) {
            return false;
        }
        AddressTable set = entries.nested(entry);
        return (set == null ? inlineCellOf(entry, slot) : set.find(slot)) != AddressTable.ABSENT;
    }

    ObjectState.WeakEntry describe(long referent) {
        int entry = entries.find(referent);
        if (entry == AddressTable.ABSENT) {
            return ObjectState.WeakEntry.NONE;
        }
        AddressTable set = entries.nested(entry);
        return set == null
                ? new ObjectState.WeakEntry(inlineCount(entry), INLINE_CELLS)
                : new ObjectState.WeakEntry(set.count(), set.capacity());
    }

    ObjectState.WeakTable describe() {
        return new ObjectState.WeakTable(entries.count(), entries.capacity());
    }

    LongStream referents() {
        return entries.keys();
    }
}
