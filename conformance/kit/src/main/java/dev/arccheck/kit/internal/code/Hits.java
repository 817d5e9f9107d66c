package dev.arccheck.kit.internal.code;

import java.io.Serializable;

/** What some runs reached, in the target's own terms. Workers send these, and they are turned into lines once, at the end. */
public interface Hits extends Serializable {
    /** Adds those of other runs on the same target. */
    void add(Hits more);

    CodeCoverage resolve();
}
