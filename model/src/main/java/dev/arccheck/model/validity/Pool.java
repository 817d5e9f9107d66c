package dev.arccheck.model.validity;

import java.util.ArrayList;
import java.util.List;

/**
 * An open pool.
 *
 * @param block the callback or thread that pushed it, which alone may pop it
 */
record Pool(String name, Object block, List<Entry> certain, List<Subject> possible) {
    record Entry(Subject object, long times) {}

    Pool(String name, Object block) {
        this(name, block, new ArrayList<>(), new ArrayList<>());
    }
}
