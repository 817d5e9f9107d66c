/** The judge of the arc level, and of every history with threads. It accepts each choice that the contract leaves open. */
@NullMarked
package dev.arccheck.model.monitor;

import org.jspecify.annotations.NullMarked;
