/** Random, ownership-correct traces. This is the only package that knows jqwik. */
@NullMarked
package dev.arccheck.kit.generate;

import org.jspecify.annotations.NullMarked;
