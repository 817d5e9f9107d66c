/** Records which of a JVM runtime's code is reached. No other package uses JaCoCo. */
@NullMarked
package dev.arccheck.kit.internal.execute.jacoco;

import org.jspecify.annotations.NullMarked;
