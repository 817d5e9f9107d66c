/** What must happen: which traces are valid, what the contract allows, and exactly what objc4 does. */
@NullMarked
package dev.arccheck.model;

import org.jspecify.annotations.NullMarked;
