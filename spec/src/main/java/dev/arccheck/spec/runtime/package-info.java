/**
 * What a JVM implementation provides: a {@link dev.arccheck.spec.runtime.RuntimeProvider} that makes an {@link
 * dev.arccheck.spec.runtime.ArcRuntime}, which also implements the interface of each capability that it has.
 *
 * <p>Objects, classes, slots and variables are {@code long} addresses, and 0 is nil. Methods carry the names of the C
 * entry points, less {@code objc_}.
 */
@NullMarked
package dev.arccheck.spec.runtime;

import org.jspecify.annotations.NullMarked;
