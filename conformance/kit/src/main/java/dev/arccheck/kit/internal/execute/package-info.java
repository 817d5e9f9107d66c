/** Running a trace on a target, which gives a history. */
@NullMarked
package dev.arccheck.kit.internal.execute;

import org.jspecify.annotations.NullMarked;
