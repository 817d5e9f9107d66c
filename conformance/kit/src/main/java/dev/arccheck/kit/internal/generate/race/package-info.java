/** Where traces with threads come from. */
@NullMarked
package dev.arccheck.kit.internal.generate.race;

import org.jspecify.annotations.NullMarked;
