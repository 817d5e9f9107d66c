/** Traces as immutable data, and their text form. */
@NullMarked
package dev.arccheck.spec.trace;

import org.jspecify.annotations.NullMarked;
