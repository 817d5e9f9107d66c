/** Breadth-first search over the model's states, with every transition run on the target. */
@NullMarked
package dev.arccheck.kit.exhaustive;

import org.jspecify.annotations.NullMarked;
