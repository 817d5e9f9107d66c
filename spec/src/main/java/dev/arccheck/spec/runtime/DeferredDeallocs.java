package dev.arccheck.spec.runtime;

/** For a runtime that claims {@link dev.arccheck.spec.Deviation#DEFERS_DEALLOCS}. */
public interface DeferredDeallocs {
    /** Runs every dealloc that has been put off until this thread would ask. */
    void collect();
}
