package dev.arccheck.spec.trace;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A test, as data: what every engine produces and every target runs. */
public record Trace(Scope scope, List<Step> steps) implements Serializable {
    public Trace {
        steps = List.copyOf(steps);
    }

    public static Trace of(List<? extends Step> steps) {
        return new Trace(Scope.ANY, List.copyOf(steps));
    }

    public Trace withSteps(List<Step> others) {
        return new Trace(scope, others);
    }

    /** Every step as written, those in blocks too. */
    public List<Step> allSteps() {
        List<Step> all = new ArrayList<>();
        walk(steps, all::add);
        return all;
    }

    /** Visits steps in the order of the text. */
    public static void walk(List<Step> steps, Consumer<Step> visitor) {
        for (Step step : steps) {
            visitor.accept(step);
            for (List<Step> block : step.blocks()) {
                walk(block, visitor);
            }
        }
    }

    /** The number of steps as written. A {@code parallel} block counts as the steps in it. */
    public int size() {
        return (int) allSteps().stream()
                .filter(step -> !(step instanceof Step.Parallel))
                .count();
    }

    public boolean isConcurrent() {
        return steps.stream().anyMatch(Step.Parallel.class::isInstance);
    }

    /** The same trace, with this schedule to try first, or none. */
    public Trace withSchedule(@Nullable String schedule) {
        return withSteps(steps.stream()
                .map(step -> step instanceof Step.Parallel block
                        ? new Step.Parallel(block.threads(), schedule, block.line())
                        : step)
                .toList());
    }

    /** The same trace, with the line numbers of its printed form. */
    public Trace numbered() {
        return TraceParser.parse(toString());
    }

    @Override
    public String toString() {
        return TracePrinter.print(this);
    }
}
