package dev.arccheck.spec.runtime;

/** A short cut to crowded stripes. */
public interface Placement {
    /** Like {@link ArcRuntime#allocate}, at an address in the stripe of {@code neighbour}. */
    long allocateBeside(long neighbour);
}
