/** The command line. It chooses a target, calls the kit, and turns the outcome into an exit code. */
@NullMarked
package dev.arccheck.cli;

import org.jspecify.annotations.NullMarked;
