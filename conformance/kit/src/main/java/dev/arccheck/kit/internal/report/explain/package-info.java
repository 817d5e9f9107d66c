/** A trace's effect on objc4's state, step by step. */
@NullMarked
package dev.arccheck.kit.internal.report.explain;

import org.jspecify.annotations.NullMarked;
