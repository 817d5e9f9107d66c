/** A trace step by step: what a runtime's state is after each, and what the change is called. */
@NullMarked
package dev.arccheck.kit.explain;

import org.jspecify.annotations.NullMarked;
