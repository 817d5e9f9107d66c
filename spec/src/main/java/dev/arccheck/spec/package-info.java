/** What an implementation claims, and the rules that it is held to. */
@NullMarked
package dev.arccheck.spec;

import org.jspecify.annotations.NullMarked;
