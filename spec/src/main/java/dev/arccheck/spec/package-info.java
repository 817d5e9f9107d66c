/** What an implementation claims. */
@NullMarked
package dev.arccheck.spec;

import org.jspecify.annotations.NullMarked;
