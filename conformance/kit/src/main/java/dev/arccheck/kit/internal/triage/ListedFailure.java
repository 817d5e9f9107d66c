package dev.arccheck.kit.internal.triage;

import dev.arccheck.spec.trace.Trace;

/** A failure that a baseline lists. */
public record ListedFailure(String id, Trace trace) {}
