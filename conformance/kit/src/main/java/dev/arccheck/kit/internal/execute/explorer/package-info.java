/** The fast scheduler for JVM runtimes. It runs a second copy of the runtime's classes, with a probe before each access. */
@NullMarked
package dev.arccheck.kit.internal.execute.explorer;

import org.jspecify.annotations.NullMarked;
