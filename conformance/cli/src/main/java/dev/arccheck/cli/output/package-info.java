/** The files that a run leaves behind. */
@NullMarked
package dev.arccheck.cli.output;

import org.jspecify.annotations.NullMarked;
