/** Which of a runtime's own code a check reached. */
@NullMarked
package dev.arccheck.kit.internal.code;

import org.jspecify.annotations.NullMarked;
