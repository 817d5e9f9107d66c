/** Decides before a trace runs whether it is defined under every choice that a runtime is allowed. */
@NullMarked
package dev.arccheck.model.validity;

import org.jspecify.annotations.NullMarked;
