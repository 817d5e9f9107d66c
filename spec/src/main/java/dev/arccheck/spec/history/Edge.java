package dev.arccheck.spec.history;

import java.io.Serializable;

/**
 * A write, and another thread's later read of that location, which come nearest to ordering the two threads.
 *
 * @param releases whether the write has release order, or a fence before it that serves
 * @param acquires the same for the read, and acquire order
 */
public record Edge(Access write, Access read, boolean releases, boolean acquires) implements Serializable {}
