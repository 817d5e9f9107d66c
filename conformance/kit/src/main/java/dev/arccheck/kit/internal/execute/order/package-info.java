/** Happens-before in one run of a race, from the orders that the runtime's accesses declare, and the checks that need it. */
@NullMarked
package dev.arccheck.kit.internal.execute.order;

import org.jspecify.annotations.NullMarked;
