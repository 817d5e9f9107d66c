/** Races on real threads, under jcstress, where the compiler and the processor may reorder memory accesses. */
@NullMarked
package dev.arccheck.stress;

import org.jspecify.annotations.NullMarked;
