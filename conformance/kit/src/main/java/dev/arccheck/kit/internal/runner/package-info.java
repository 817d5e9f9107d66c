/** A whole check: it gives batches to the workers and their failures to the triage. */
@NullMarked
package dev.arccheck.kit.internal.runner;

import org.jspecify.annotations.NullMarked;
