/** Whether two failures have one cause. */
@NullMarked
package dev.arccheck.kit.internal.cause;

import org.jspecify.annotations.NullMarked;
