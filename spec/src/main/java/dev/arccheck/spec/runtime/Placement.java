package dev.arccheck.spec.runtime;

/** A short cut to crowded stripes. */
public interface Placement {
    /** Like {@link ArcRuntime#allocate}, at an address in the stripe of {@code neighbour}. */
    long allocateBeside(long neighbour);

    /** The same for an instance of a class. A runtime with {@link Classes} may leave its place to chance. */
    default long createInstanceBeside(long cls, long neighbour) {
        return ((Classes) this).createInstance(cls);
    }
}
