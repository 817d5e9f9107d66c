/** Makes a failing trace as small and as plain as it can be. It needs only the trace, so a user's shrinks as well. */
@NullMarked
package dev.arccheck.kit.shrink;

import org.jspecify.annotations.NullMarked;
