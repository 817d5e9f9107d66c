/** Worker JVMs. A thread cannot be stopped, so target, generator and judge run in a process that can be. */
@NullMarked
package dev.arccheck.kit.worker;

import org.jspecify.annotations.NullMarked;
