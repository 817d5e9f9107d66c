/** Runs programs on a runtime in this JVM, and records what happens. */
@NullMarked
package dev.arccheck.kit.run;

import org.jspecify.annotations.NullMarked;
