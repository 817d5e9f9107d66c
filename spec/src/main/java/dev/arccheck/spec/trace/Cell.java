package dev.arccheck.spec.trace;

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
        ASSOCIATION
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
}
