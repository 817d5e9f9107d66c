/** Race scenarios: traces with a {@code parallel} block, for whichever scheduler the target has. */
@NullMarked
package dev.arccheck.kit.race;

import org.jspecify.annotations.NullMarked;
