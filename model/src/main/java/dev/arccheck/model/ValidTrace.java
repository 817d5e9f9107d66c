package dev.arccheck.model;

import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.util.List;

/**
 * A trace whose behaviour is defined.
 *
 * @param steps with each repeat written out
 */
public record ValidTrace(Trace trace, List<Step> steps, Needs needs) {
    /**
     * Checks a trace.
     *
     * @throws InvalidTraceException if it is not valid
     */
    public static ValidTrace of(Trace trace) {
        List<Step> steps = Unroller.unroll(trace.steps());
        return new ValidTrace(
                trace, steps, Needs.of(trace.steps(), Validity.of(steps).reliances()));
    }

    public static boolean isValid(Trace trace) {
        try {
            of(trace);
            return true;
        } catch (InvalidTraceException invalid) {
            return false;
        }
    }
}
