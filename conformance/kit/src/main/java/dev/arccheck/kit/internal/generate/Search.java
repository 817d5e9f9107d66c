package dev.arccheck.kit.internal.generate;

import java.io.Serializable;

/** How far one exhaustive search got. It is complete if it ran every transition within its bounds. */
public record Search(String bounds, long states, long transitions, boolean complete) implements Serializable {}
