/** Results as text, and baselines. */
@NullMarked
package dev.arccheck.kit.internal.report;

import org.jspecify.annotations.NullMarked;
