package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.TargetSpec;

/** What a source plans for. */
public record RunSetup(TargetSpec spec, Descriptor target, long seed) {

    /** Whether the target is a JVM runtime. Any other costs a process for each trace. */
    public boolean inProcess() {
        return spec.isInProcess();
    }
}
