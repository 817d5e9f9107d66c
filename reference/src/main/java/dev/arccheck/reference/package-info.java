/** objc4's memory management, on the Java heap. {@link dev.arccheck.reference.ReferenceProvider} is the way in. */
@NullMarked
package dev.arccheck.reference;

import org.jspecify.annotations.NullMarked;
