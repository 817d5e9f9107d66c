package dev.arccheck.kit.engine;

import dev.arccheck.kit.target.Descriptor;
import dev.arccheck.kit.target.TargetSpec;

/**
 * What a source plans for.
 *
 * @param inProcess whether the target is a JVM runtime; any other costs a process for each trace
 */
public record Assignment(TargetSpec spec, Descriptor target, long seed, boolean inProcess) {}
