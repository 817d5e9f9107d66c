/** A whole check: worker JVMs, and the findings that their failures come to. */
@NullMarked
package dev.arccheck.kit.internal.runner;

import org.jspecify.annotations.NullMarked;
