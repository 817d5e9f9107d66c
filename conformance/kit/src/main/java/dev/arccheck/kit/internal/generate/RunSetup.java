package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.TargetSpec;

/**
 * What a source plans for.
 *
 * @param inProcess whether the target is a JVM runtime; any other costs a process for each trace
 */
public record RunSetup(TargetSpec spec, Descriptor target, long seed, boolean inProcess) {}
