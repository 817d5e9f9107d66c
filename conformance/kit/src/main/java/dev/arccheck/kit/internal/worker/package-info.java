/** Worker JVMs, which run batches and single traces, and are replaced when a target hangs or ends them. */
@NullMarked
package dev.arccheck.kit.internal.worker;

import org.jspecify.annotations.NullMarked;
