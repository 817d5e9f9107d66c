/** One release of objc4 as a sequential runtime of maps and integers: the judge of the objc4 and layout levels. */
@NullMarked
package dev.arccheck.model.exact;

import org.jspecify.annotations.NullMarked;
