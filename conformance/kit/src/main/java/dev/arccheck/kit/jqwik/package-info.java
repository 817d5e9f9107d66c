/** Traces for jqwik properties. Only this package needs jqwik, which its users must depend on themselves. */
@NullMarked
package dev.arccheck.kit.jqwik;

import org.jspecify.annotations.NullMarked;
