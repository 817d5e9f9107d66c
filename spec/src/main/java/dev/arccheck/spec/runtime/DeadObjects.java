package dev.arccheck.spec.runtime;

/**
 * For a runtime in which an object's memory outlives its count, as a garbage collector has it. A count that has reached
 * zero stays there, and {@link RetainCounts} may be asked about a dead object.
 */
public interface DeadObjects {
    /** Retains and returns the object, or returns nil if it is dying or dead. The caller need not hold a reference. */
    long retainIfLive(long object);
}
