package dev.arccheck.kit.target;

import java.io.Serializable;
import java.util.List;

/**
 * How a worker JVM opens a target.
 *
 * @param label the target as the user typed it
 * @param classPath entries to put before the kit's own
 */
public record TargetSpec(
        String label, List<String> classPath, Class<? extends TargetFactory> factory, List<String> arguments)
        implements Serializable {}
