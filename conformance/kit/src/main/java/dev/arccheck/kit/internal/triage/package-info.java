/** Which failures to shrink and report, which have one cause, and which a baseline covers. */
@NullMarked
package dev.arccheck.kit.internal.triage;

import org.jspecify.annotations.NullMarked;
