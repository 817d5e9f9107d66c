/** Runs a JVM runtime's threads under Lincheck's model checker. Nothing else touches Lincheck. */
@NullMarked
package dev.arccheck.kit.lincheck;

import org.jspecify.annotations.NullMarked;
