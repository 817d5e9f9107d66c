package dev.arccheck.spec.runtime;

/** The weak load that autoreleases its result. */
public interface AutoreleasedLoads extends WeakReferences, AutoreleasePools {
    long loadWeak(ThreadContext thread, long slot);
}
