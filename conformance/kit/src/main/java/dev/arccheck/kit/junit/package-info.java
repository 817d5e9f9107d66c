/** The whole suite as JUnit tests. */
@NullMarked
package dev.arccheck.kit.junit;

import org.jspecify.annotations.NullMarked;
