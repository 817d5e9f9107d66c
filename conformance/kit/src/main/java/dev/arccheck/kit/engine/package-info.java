/** What every source of traces has in common. */
@NullMarked
package dev.arccheck.kit.engine;

import org.jspecify.annotations.NullMarked;
