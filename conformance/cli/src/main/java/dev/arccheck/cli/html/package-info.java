/** Self-contained pages. The classes here lay data out, and the templates escape it. */
@NullMarked
package dev.arccheck.cli.html;

import org.jspecify.annotations.NullMarked;
