/** Judging histories against the monitor, the exact model and expectations. */
@NullMarked
package dev.arccheck.kit.internal.judge;

import org.jspecify.annotations.NullMarked;
