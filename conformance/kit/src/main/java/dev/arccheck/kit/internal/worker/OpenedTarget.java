package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.execute.Descriptor;
import java.io.Serializable;

/** What a worker says once it has opened its target. */
public record OpenedTarget(Descriptor target, boolean inProcess) implements Serializable {}
