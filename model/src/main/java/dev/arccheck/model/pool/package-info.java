/** The model of autorelease pools that validity and the monitor share. */
@NullMarked
package dev.arccheck.model.pool;

import org.jspecify.annotations.NullMarked;
