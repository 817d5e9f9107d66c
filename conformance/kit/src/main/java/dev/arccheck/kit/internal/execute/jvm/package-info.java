/** Targets in this JVM. */
@NullMarked
package dev.arccheck.kit.internal.execute.jvm;

import org.jspecify.annotations.NullMarked;
