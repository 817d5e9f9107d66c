package dev.arccheck.spec.runtime;

/** Values that live in the pointer itself. */
public interface TaggedPointers {
    /** Different small payloads give different pointers. */
    long taggedPointer(long payload);
}
