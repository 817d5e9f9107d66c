package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.Architecture;

/** Tells objects from nil and tagged pointers. */
final class Pointers {
    private static final int PAYLOAD_SHIFT = 4;

    private final long tagBit;

    Pointers(Architecture architecture) {
        tagBit = switch (architecture) {
            case X86_64, TINY -> 1;
            case ARM64, ARM64E -> Long.MIN_VALUE;
        };
    }

    long tagged(long payload) {
        return (payload << PAYLOAD_SHIFT) | tagBit;
    }

    /** Whether the value points at memory with an isa. */
    boolean isObject(long value) {
        return value != NIL && (value & tagBit) == 0;
    }
}
