/** Making a failing trace smaller. */
@NullMarked
package dev.arccheck.kit.internal.shrink;

import org.jspecify.annotations.NullMarked;
