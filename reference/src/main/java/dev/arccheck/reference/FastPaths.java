package dev.arccheck.reference;

/**
 * One try at the commonest retain and release, like objc4's assembly versions: a plain, live, packed object whose
 * extra_rc stays clear of both ends. Everything else, a failed CAS included, is left to {@link Messages}.
 */
final class FastPaths {
    private final Memory memory;
    private final Pointers pointers;
    private final long plainMask;
    private final long rcOne;

    // A retain may start from, and a release end at, a word that is at least floor and less than ceiling.
    private final long floor;
    private final long ceiling;

    FastPaths(Dialect dialect, IsaLayout layout, Pointers pointers, Memory memory) {
        this.memory = memory;
        this.pointers = pointers;
        plainMask = IsaLayout.NONPOINTER | ClassTable.DISPATCHES | layout.deallocating;
        rcOne = layout.rcOne;
        floor = layout.withExtraRc(0, 1 - dialect.bias());
        ceiling = layout.withExtraRc(0, layout.maxExtraRc());
    }

    boolean retain(long object) {
        if (!pointers.isObject(object)) {
            return true;
        }
        long[] chunk = memory.chunkAt(object);
        long isa = Memory.peek(chunk, object);
        return isPlain(isa) && Memory.cas(chunk, object, isa, isa + rcOne);
    }

    boolean release(long object) {
        if (!pointers.isObject(object)) {
            return true;
        }
        long[] chunk = memory.chunkAt(object);
        long isa = Memory.peek(chunk, object);
        return isPlain(isa - rcOne) && Memory.casRelease(chunk, object, isa, isa - rcOne);
    }

    /** extra_rc is the top field, so one unsigned comparison of whole words tests both of its ends. */
    private boolean isPlain(long isa) {
        return (isa & plainMask) == IsaLayout.NONPOINTER && Long.compareUnsigned(isa - floor, ceiling - floor) < 0;
    }
}
