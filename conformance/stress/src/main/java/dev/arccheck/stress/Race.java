package dev.arccheck.stress;

import dev.arccheck.kit.internal.generate.race.StartCount;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A jcstress test's race in the words of a trace. They say what a target needs for it, and what to report. */
@Retention(RetentionPolicy.RUNTIME)
@interface Race {
    /** Where the count of {@code a} starts. */
    StartCount count();

    /** How many references that is, if it is not a boundary of the layout. */
    int fewest() default 1;

    String setUp() default "";

    String one();

    String other();
}
