package dev.arccheck.spec.runtime;

/** A short cut to counts that take too long to reach. */
public interface CountPresets {
    /**
     * Gives a live object this count, at most 2^61, with no other thread at work. A pinned object is left alone.
     *
     * @param fromAbove split the count as a long run of releases would have left it, with less than RC_HALF inline and
     *     (in 779.1) has_sidetable_rc set; otherwise as retains from 1 would have, though 779.1 never clears that flag
     */
    void presetCount(long object, long count, boolean fromAbove);
}
