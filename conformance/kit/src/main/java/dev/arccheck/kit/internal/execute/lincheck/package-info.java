/** Schedules under Lincheck. No other package uses Lincheck's internal API. */
@NullMarked
package dev.arccheck.kit.internal.execute.lincheck;

import org.jspecify.annotations.NullMarked;
