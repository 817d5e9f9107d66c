/** The whole suite as a JUnit 5 test class. */
@NullMarked
package dev.arccheck.kit.junit;

import org.jspecify.annotations.NullMarked;
