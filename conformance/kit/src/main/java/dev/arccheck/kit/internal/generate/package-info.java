/** Where traces come from: stored files, random generation and exhaustive search. */
@NullMarked
package dev.arccheck.kit.internal.generate;

import org.jspecify.annotations.NullMarked;
