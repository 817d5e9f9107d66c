/** Traces written from the facts, with explicit expectations, so that they check the model as well as the target. */
@NullMarked
package dev.arccheck.kit.stored;

import org.jspecify.annotations.NullMarked;
