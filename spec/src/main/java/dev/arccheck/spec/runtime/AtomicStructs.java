package dev.arccheck.spec.runtime;

/** Atomic properties that are too large for one load or store. */
public interface AtomicStructs {
    /** Memory of the program's. Its address is good for nothing but choosing a lock. */
    final class Struct {
        public final long address;
        public final long[] words = new long[2];

        public Struct(long address) {
            this.address = address;
        }
    }

    /** An atomic {@code objc_copyStruct}. It is not told which of the two is the property. */
    void copyStruct(Struct destination, Struct source);
}
