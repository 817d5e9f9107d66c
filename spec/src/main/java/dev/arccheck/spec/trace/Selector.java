package dev.arccheck.spec.trace;

/** A message that a runtime sends or a helper that it calls, with no steps inside. */
public enum Selector {
    RETAIN,
    RELEASE,
    AUTORELEASE,
    ALLOWS_WEAK_REFERENCE,
    RETAIN_WEAK_REFERENCE,
    COPY,
    /** The {@code .cxx_destruct} of a class with the trait {@code destructor} or {@code ivars}. */
    DESTRUCT,
    /** The {@code .cxx_destruct} that the trait {@code subclass} adds. */
    DESTRUCT_SUBCLASS,
    /** The copy helper of a block or {@code __block} variable that leaves the stack. Its name goes with it. */
    MOVE_TO_HEAP
}
