/** A whole run: hands batches to workers, shrinks what fails, and keeps the result. */
@NullMarked
package dev.arccheck.kit.check;

import org.jspecify.annotations.NullMarked;
