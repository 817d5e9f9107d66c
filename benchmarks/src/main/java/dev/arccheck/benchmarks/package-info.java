/** The measurements behind docs/performance.md. */
@NullMarked
package dev.arccheck.benchmarks;

import org.jspecify.annotations.NullMarked;
