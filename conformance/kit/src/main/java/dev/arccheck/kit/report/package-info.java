/** Results as people and CI systems read them. */
@NullMarked
package dev.arccheck.kit.report;

import org.jspecify.annotations.NullMarked;
