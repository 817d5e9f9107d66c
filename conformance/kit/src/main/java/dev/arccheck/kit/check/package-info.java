/** How a check is varied: its level, engines, seed, time and shard. */
@NullMarked
package dev.arccheck.kit.check;

import org.jspecify.annotations.NullMarked;
