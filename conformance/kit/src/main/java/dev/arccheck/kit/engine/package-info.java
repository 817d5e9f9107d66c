/** The ways of searching. */
@NullMarked
package dev.arccheck.kit.engine;

import org.jspecify.annotations.NullMarked;
