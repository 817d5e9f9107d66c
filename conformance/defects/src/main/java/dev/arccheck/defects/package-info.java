/** Planted defects: patches against the reference's source, each built into a jar of its own. */
@NullMarked
package dev.arccheck.defects;

import org.jspecify.annotations.NullMarked;
