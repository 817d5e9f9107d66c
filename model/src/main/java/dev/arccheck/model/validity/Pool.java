package dev.arccheck.model.validity;

import java.util.ArrayList;
import java.util.List;

/**
 * An open pool.
 *
 * @param block the callback or thread that pushed it, which alone may pop it
 */
record Pool(String name, Object block, List<Entry> certain, List<Subject> possible) {
    /**
     * Successive autoreleases of one object.
     *
     * @param returned how many of them a returning call made, which are all that an accepting call may take
     */
    record Entry(Subject object, long times, long returned) {}

    Pool(String name, Object block) {
        this(name, block, new ArrayList<>(), new ArrayList<>());
    }

    void add(Subject object, long times, boolean returned) {
        Entry top = removeTop(object);
        certain.add(new Entry(object, top.times() + times, top.returned() + (returned ? times : 0)));
    }

    /** Removes one reference from the top entry, if a returning call left one there for this object. */
    boolean removeReturned(Subject object) {
        Entry top = removeTop(object);
        long removed = Math.min(1, top.returned());
        if (top.times() > removed) {
            certain.add(new Entry(object, top.times() - removed, top.returned() - removed));
        }
        return removed > 0;
    }

    /** Removes the top entry if it is for this object, and otherwise gives an empty one. */
    private Entry removeTop(Subject object) {
        return !certain.isEmpty() && certain.get(certain.size() - 1).object().equals(object)
                ? certain.remove(certain.size() - 1)
                : new Entry(object, 0, 0);
    }
}
