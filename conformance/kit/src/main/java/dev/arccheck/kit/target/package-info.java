/** What is checked, as the rest of the kit sees it: something that turns a program into histories. */
@NullMarked
package dev.arccheck.kit.target;

import org.jspecify.annotations.NullMarked;
