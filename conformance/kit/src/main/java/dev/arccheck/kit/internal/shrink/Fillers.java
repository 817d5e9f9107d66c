package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Candidates that say outright what many steps only bring about: a count, a full pool, or objects that share a lock. */
final class Fillers {
    private Fillers() {}

    static Stream<Trace> replaced(Trace trace) {
        Stream<Trace> counted = Stream.concat(
                Stream.of(trace.withSteps(asCounts(trace.steps()))),
                Threads.eachReplaced(trace, thread -> Stream.of(asCounts(thread))));
        Stream<Trace> uniform = Threads.eachReplaced(trace, thread -> uniform(Unroller.unroll(thread)))
                .flatMap(Crowds::inBulk);
        return Stream.of(counted, uniform, sideBySide(trace)).flatMap(Function.identity());
    }

    /** The objects that the trace allocates at top level. */
    static List<String> objects(Trace trace) {
        return trace.steps().stream()
                .filter(Spacers::isAlloc)
                .map(step -> ((Call) step).subject())
                .toList();
    }

    /** A range of those as one object, with a retain for each allocation but the first. */
    static Trace asOneObject(Trace trace, int from, int to) {
        List<String> objects = objects(trace);
        Set<String> others = Set.copyOf(objects.subList(from + 1, to));
        Trace retained = Edit.each(
                trace,
                (i, step) -> List.of(
                        step instanceof Call call && Spacers.isAlloc(call) && others.contains(call.subject())
                                ? Call.of(Op.RETAIN, call.subject()).at(call.line())
                                : step));
        return trace.withSteps(asCounts(Edit.rename(retained, name -> others.contains(name) ? objects.get(from) : name)
                .steps()));
    }

    /** All calls of one operation made the same as the first of them, or the last. */
    private static Stream<List<Step>> uniform(List<Step> block) {
        return Edit.callsByOperation(block).stream()
                .filter(calls -> calls.size() >= Crowds.FEWEST)
                .flatMap(calls -> Stream.of(calls.get(0), calls.get(calls.size() - 1)))
                .map(model -> block.stream()
                        .map(step -> step instanceof Call call && call.op() == model.op()
                                ? call.withOperands(model.operands())
                                : step)
                        .toList());
    }

    /** Each run of calls that only move references, as one retain or release of each object and one bulk step into the pool. */
    private static List<Step> asCounts(List<Step> block) {
        List<Step> steps = new ArrayList<>();
        Map<String, Gains> gains = new LinkedHashMap<>();
        Step previous = null;
        for (Step step : block) {
            if (step instanceof Call call
                    && (call.op() == Op.RETAIN
                            || call.op() == Op.RELEASE
                            || (call.op().usesPools() && call.op().answer() == Answer.ARGUMENT))) {
                boolean takesBack = previous instanceof Call returning && returning.isAcceptedBy(call);
                long toPool =
                        takesBack ? -1 : call.op().usesPools() && !call.op().accepts() ? call.times() : 0;
                gains.merge(call.subject(), new Gains(Footprint.of(call).subjectGain(), toPool), Gains::plus);
            } else {
                flush(gains, steps);
                steps.add(step);
            }
            previous = step;
        }
        flush(gains, steps);
        return steps;
    }

    private record Gains(long own, long pooled) {
        Gains plus(Gains more) {
            return new Gains(own + more.own, pooled + more.pooled);
        }
    }

    private static void flush(Map<String, Gains> gains, List<Step> steps) {
        gains.forEach((object, gain) -> Stream.of(
                        Call.of(Op.RETAIN, object).times(gain.own()),
                        Call.of(Op.RETAIN_AUTORELEASE, object).times(gain.pooled()),
                        Call.of(Op.RELEASE, object).times(-gain.own()))
                .filter(call -> call.times() > 0)
                .forEach(steps::add));
        gains.clear();
    }

    /** Every object beside the first, and none that is only there to move the others' addresses. */
    private static Stream<Trace> sideBySide(Trace trace) {
        Set<String> unused = Spacers.unused(trace);
        Trace used = Edit.drop(trace, (i, step) -> Spacers.isAlloc(step) && unused.contains(((Call) step).subject()));
        return used.steps().stream()
                .filter(Spacers::isAlloc)
                .limit(1)
                .map(Call.class::cast)
                .map(first -> Edit.each(
                        used,
                        (i, step) -> List.of(
                                step instanceof Call call && Spacers.isAlloc(call) && !call.equals(first)
                                        ? Call.of(Op.ALLOC_BESIDE, call.subject(), first.subject())
                                                .withTraits(call.traits())
                                                .at(call.line())
                                        : step)));
    }
}
