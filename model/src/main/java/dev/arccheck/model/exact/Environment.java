package dev.arccheck.model.exact;

/** Decides what objc4 leaves to chance. A judge answers from the history that it is checking. */
public interface Environment {
    /** The address of the object, tagged pointer or literal being made. */
    long nextAddress();

    /** The object whose dealloc comes next, or nil. It settles the order in which associated values are released. */
    long nextToDie();

    void crossed(Boundary boundary);
}
