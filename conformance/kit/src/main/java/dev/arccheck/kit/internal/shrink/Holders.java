package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Candidates in which an object is retained or released directly, and not by way of whatever held it. */
final class Holders {
    private Holders() {}

    /** A value kept out of a variable, ivar or association, and released in place of a later call on that cell or its owner. */
    static Stream<Trace> withoutCells(Trace trace) {
        List<Step> steps = trace.allSteps();
        return IntStream.range(0, steps.size())
                .boxed()
                .flatMap(store -> write(steps.get(store)).stream().flatMap(write -> {
                    String holder = write.cell().owner().equals(Cell.NO_OWNER)
                            ? write.cell().name()
                            : write.cell().owner();
                    int handOver = IntStream.range(store, steps.size())
                            .filter(i -> isRelease(steps.get(i), write.value()))
                            .findFirst()
                            .orElse(store);
                    return IntStream.range(store + 1, steps.size())
                            .filter(i -> steps.get(i) instanceof Call call
                                    && call.operands().contains(holder))
                            .mapToObj(last -> Edit.each(
                                    trace,
                                    (i, step) -> i.equals(store) || i == handOver
                                            ? List.of()
                                            : List.of(i == last ? Call.of(Op.RELEASE, write.value()) : step)));
                }));
    }

    /** An object left out, with each value that it was given retained or copied directly. */
    static Stream<Trace> withoutOwners(Trace trace) {
        return trace.allSteps().stream()
                .flatMap(step -> write(step).stream())
                .map(write -> write.cell().owner())
                .filter(owner -> !owner.equals(Cell.NO_OWNER))
                .distinct()
                .map(owner ->
                        Edit.dropNames(Edit.each(trace, (i, step) -> withoutStoreIn(owner, step)), Set.of(owner)));
    }

    private static List<Step> withoutStoreIn(String owner, Step step) {
        List<List<Step>> direct = Simplifications.withoutStore(step);
        return !direct.isEmpty() && ((Call) step).subject().equals(owner)
                ? direct.get(direct.size() - 1)
                : List.of(step);
    }

    /** The steps of an {@code onDealloc} block in place of its object's release. */
    static Stream<Trace> withoutHooks(Trace trace) {
        return trace.steps().stream()
                .flatMap(step -> step instanceof Step.Hook hook && hook.callback() == Callback.DEALLOC
                        ? Stream.of(hook)
                        : Stream.of())
                .map(hook -> Edit.dropNames(
                        Edit.each(trace, (i, step) -> isRelease(step, hook.object()) ? hook.body() : List.of(step)),
                        Set.of(hook.object())));
    }

    private static Optional<Footprint.Write> write(Step step) {
        return step instanceof Call call
                ? Footprint.of(call)
                        .write()
                        .filter(write -> write.cell().kind() != Cell.Kind.SLOT
                                && !write.value().equals(Words.NIL))
                : Optional.empty();
    }

    private static boolean isRelease(Step step, String object) {
        return step instanceof Call call
                && call.op() == Op.RELEASE
                && call.subject().equals(object);
    }
}
