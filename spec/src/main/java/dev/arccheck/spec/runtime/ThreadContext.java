package dev.arccheck.spec.runtime;

/** A runtime's per-thread storage. It is passed explicitly, since a model checker reuses its threads. */
public interface ThreadContext {}
