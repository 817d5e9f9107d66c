package dev.arccheck.spec;

import java.util.Locale;

/** A way in which a runtime's own contract differs from clang's ARC. A trace that it leaves undefined is not run. */
public enum Deviation {
    ABORTS_ON_DYING_STORE("a weak store of a dying object aborts"),
    SILENT_WEAK_STORES("a weak store returns nothing"),
    NO_DYING_STORES("a dying object may not be stored in a weak slot"),
    NO_DYING_RETAINS("a dying object may not be retained"),
    NO_NIL_COUNTS("nil may not be retained or released"),
    NO_RACING_SLOT_WRITES("a write to a weak slot may not race with another call on it"),
    NO_RACING_SLOT_CALLS("no two calls on one weak slot may race"),
    NO_WEAK_COPIES("there is no copyWeak"),
    NO_WEAK_MOVES("there is no moveWeak"),
    MOVES_END_SOURCE("a move leaves its source uninitialized"),
    SLOTS_NEED_DESTROY("a weak slot must be destroyed even if it holds nil"),
    NO_ATOMIC_POLICIES("an association's getter takes no reference"),
    NO_COPY_POLICIES("an association never copies"),
    NO_REMOVE_ALL("there is no removeAssociated"),
    NO_RACING_TRY_RETAIN("tryRetain and isDeallocating take no lock"),
    DEFERS_DEALLOCS("a dealloc may be put off until collect");

    private final String meaning;

    Deviation(String meaning) {
        this.meaning = meaning;
    }

    /** A clause for a person to read. */
    public String meaning() {
        return meaning;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
