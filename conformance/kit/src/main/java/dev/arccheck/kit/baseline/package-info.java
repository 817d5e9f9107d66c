/** Failures that a maintainer knows of, and that do not fail a build. */
@NullMarked
package dev.arccheck.kit.baseline;

import org.jspecify.annotations.NullMarked;
