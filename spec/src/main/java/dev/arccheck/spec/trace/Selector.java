package dev.arccheck.spec.trace;

/** A message that a runtime sends, other than the two that are a {@link Callback}. */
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
    DESTRUCT_SUBCLASS
}
