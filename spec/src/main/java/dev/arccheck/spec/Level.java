package dev.arccheck.spec;

import java.util.Locale;

/** How much of objc4 an implementation is held to. Each level includes the ones before it. */
public enum Level {
    /** Clang's ARC contract, and what compiled ARC code relies on. */
    ARC,
    /** The visible behaviour of one objc4 release: exact counts, orders and fatal errors. */
    OBJC4,
    /** That release's state: isa fields, side-table records, weak entries and pool pages. */
    LAYOUT;

    public boolean includes(Level other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
