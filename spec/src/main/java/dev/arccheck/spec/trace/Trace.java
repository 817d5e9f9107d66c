package dev.arccheck.spec.trace;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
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

    private Optional<Step.Parallel> parallel() {
        return steps.stream()
                .flatMap(step -> step instanceof Step.Parallel block ? Stream.of(block) : Stream.of())
                .findFirst();
    }

    /** The steps of each thread. There are none in a sequential trace. */
    public List<List<Step>> threads() {
        return parallel().map(Step.Parallel::threads).orElse(List.of());
    }

    /** How many calls the threads make, not counting callbacks. */
    public long callsInThreads() {
        return threads().stream().mapToLong(Trace::calls).sum();
    }

    /** With repeats and each {@code xN} multiplied out, and not counting callbacks. */
    public static long calls(List<Step> steps) {
        return steps.stream()
                .mapToLong(step -> step instanceof Step.Call call
                        ? call.times()
                        : step instanceof Step.Repeat repeat ? repeat.count() * calls(repeat.body()) : 0)
                .sum();
    }

    public Optional<String> schedule() {
        return parallel().map(Step.Parallel::schedule);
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
