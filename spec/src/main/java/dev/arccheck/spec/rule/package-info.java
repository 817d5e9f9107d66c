/** The rules that a runtime is held to. */
@NullMarked
package dev.arccheck.spec.rule;

import org.jspecify.annotations.NullMarked;
