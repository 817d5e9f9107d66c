/** What a run reports. A JVM object, a forked C process and a Python program all look like this to the judge. */
@NullMarked
package dev.arccheck.spec.history;

import org.jspecify.annotations.NullMarked;
