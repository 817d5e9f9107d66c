/** Runs one trace on a target and says whether a rule was broken. */
@NullMarked
package dev.arccheck.kit.judge;

import org.jspecify.annotations.NullMarked;
