/** Turns a failure of a native runtime into a C program that needs no arccheck. */
@NullMarked
package dev.arccheck.cli.export;

import org.jspecify.annotations.NullMarked;
