package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The traces that do part of what a trace does. Unlike the shrinker's candidates they bring in nothing new, and each
 * step keeps its line.
 */
public final class Parts {
    /** Only a shrink that was cut short leaves a longer trace, and that has too many parts to try. */
    private static final int MOST_STEPS = 40;

    private static final Set<Op> BASIC =
            Set.of(Op.ALLOC, Op.ALLOC_BESIDE, Op.RETAIN, Op.RELEASE, Op.RELEASE_LOADED, Op.PUSH, Op.POP);

    private Parts() {}

    /** The valid ones: without a step or a name, with a call in place of one that is defined by it, with slots and variables for ivars, or with no schedule. */
    public static List<Trace> of(Trace whole) {
        if (whole.size() > MOST_STEPS) {
            return List.of();
        }
        Trace trace = whole.withSchedule(null);
        return Stream.of(
                        plainerCalls(trace),
                        Edit.eachReplaced(trace, Simplifications::withoutStore),
                        Simplifications.withoutIvars(trace),
                        withoutNames(trace),
                        Edit.droppedSteps(trace),
                        Stream.of(trace))
                .flatMap(Function.identity())
                .map(Edit::repair)
                .map(CanonicalForm::tidy)
                .filter(part -> !part.steps().isEmpty() && !part.equals(whole) && ValidTrace.isValid(part))
                .distinct()
                .toList();
    }

    /** What is left of the trace with only these kinds of step, if that is valid. */
    public static Optional<Trace> within(Trace whole, Set<String> kinds) {
        Trace kept = Edit.drop(
                whole.withSchedule(null),
                (i, step) -> !Failure.kind(step).map(kinds::contains).orElse(true));
        return Optional.of(CanonicalForm.tidy(Edit.repair(kept))).filter(ValidTrace::isValid);
    }

    /** The same for a long race, which keeps its schedule, and the steps that its threads cannot do without. */
    public static Optional<Trace> withinRace(Failure whole, Set<String> kinds) {
        Trace kept = Edit.drop(
                whole.trace(),
                (i, step) -> !(step instanceof Step.Parallel
                        || (step instanceof Step.Call call && BASIC.contains(call.op()))
                        || Failure.kind(step).map(kinds::contains).orElse(true)));
        return Optional.of(CanonicalForm.tidy(Edit.repair(kept)))
                .map(Schedules.carrying(whole))
                .filter(ValidTrace::isValid);
    }

    private static Stream<Trace> withoutNames(Trace trace) {
        return Edit.names(trace).stream().map(name -> Edit.dropNames(trace, Set.of(name)));
    }

    private static Stream<Trace> plainerCalls(Trace trace) {
        return Edit.eachReplaced(
                trace,
                step -> step instanceof Step.Call call
                        ? definition(call).map(List::<Step>of).toList()
                        : Simplifications.inDealloc(step));
    }

    /** The calls that clang's ARC contract defines this one by. */
    private static Stream<Step.Call> definition(Step.Call call) {
        return call.op().parts().stream()
                .map(part -> call.withOp(part)
                        .withOperands(List.of(call.operand(call.operands().size() - 1))));
    }
}
