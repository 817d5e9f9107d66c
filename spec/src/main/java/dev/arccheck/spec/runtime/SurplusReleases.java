package dev.arccheck.spec.runtime;

/** For a runtime that promises to refuse the release of a dead object. */
public interface SurplusReleases extends DeadObjects {
    /** Releases an object that is dead, and returns whether the runtime refused. */
    boolean refusesRelease(long object);
}
