package dev.arccheck.kit.check;

import dev.arccheck.spec.trace.Trace;

/** A failure that a baseline lists. */
public record Listed(String id, Trace trace) {}
