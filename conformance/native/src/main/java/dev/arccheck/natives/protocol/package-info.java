/** The checker's end of the line protocol, which docs/protocol.md defines. */
@NullMarked
package dev.arccheck.natives.protocol;

import org.jspecify.annotations.NullMarked;
