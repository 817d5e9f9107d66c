/** Targets outside the JVM: a program that speaks the line protocol, or a shared library under the C driver. */
@NullMarked
package dev.arccheck.natives;

import org.jspecify.annotations.NullMarked;
