/** A {@link dev.arccheck.spec.runtime.RuntimeProvider} as a target. */
@NullMarked
package dev.arccheck.kit.jvm;

import org.jspecify.annotations.NullMarked;
