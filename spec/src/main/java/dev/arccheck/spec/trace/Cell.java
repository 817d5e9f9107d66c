package dev.arccheck.spec.trace;

import dev.arccheck.spec.runtime.Ivars;

/**
 * A place that holds a reference.
 *
 * @param owner the object that it belongs to, or {@link #NO_OWNER}
 */
public record Cell(Kind kind, String owner, String name) {
    public static final String NO_OWNER = "";

    /** The kinds of cell. */
    public enum Kind {
        SLOT,
        VARIABLE,
        IVAR,
        ASSOCIATION,
        STRUCT
    }

    public static Cell slot(String name) {
        return new Cell(Kind.SLOT, NO_OWNER, name);
    }

    public static Cell variable(String name) {
        return new Cell(Kind.VARIABLE, NO_OWNER, name);
    }

    public static Cell ivar(String owner, String name) {
        return new Cell(Kind.IVAR, owner, name);
    }

    public static Cell association(String owner, String key) {
        return new Cell(Kind.ASSOCIATION, owner, key);
    }

    public static Cell struct(String name) {
        return new Cell(Kind.STRUCT, NO_OWNER, name);
    }

    /** The storage of an object's property. */
    public static Cell property(String owner) {
        return ivar(owner, Words.of(Ivars.Kind.STRONG));
    }

    /** Where a block on the heap keeps what it has captured. It is released as an ivar is. */
    public static Cell capture(String block) {
        return ivar(block, "capture");
    }
}
