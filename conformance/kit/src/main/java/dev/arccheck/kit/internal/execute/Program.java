package dev.arccheck.kit.internal.execute;

import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid trace made ready to run. It holds only calls and hooks: repeats are written out, and so is each {@code xN}
 * that may run on a thread. A bulk release is split before its last release, so that an early dealloc shows as one.
 *
 * <p>The runner keeps one number for each object, the references that it holds, by each call's {@link Footprint}.
 *
 * @param before the steps up to the {@code parallel} block, or all of them
 * @param schedule see {@link Step.Parallel}
 * @param cleanUp run last, with every hook disarmed. A step is skipped if its object was never made or has begun
 *     dealloc, its slot is not initialized, or its pool is not open on thread 0. A release here stands for all that the
 *     runner holds, as two calls: all but one reference, then the last.
 * @param inspected whether to take snapshots, for {@link Level#LAYOUT}: after each call, or in a race once, when the
 *     threads have ended
 * @param movesEndSource whether a slot that has been moved from is no longer initialized
 *
 */
public record Program(
        List<Step> before,
        List<List<Step>> threads,
        @Nullable String schedule,
        List<Step> after,
        List<Call> cleanUp,
        boolean inspected,
        boolean movesEndSource) {

    /** Steps to run as they are, with no clean-up. */
    public static Program bare(List<Step> steps, boolean inspected) {
        return new Program(steps, List.of(), null, List.of(), List.of(), inspected, false);
    }

    public static Program of(Trace trace, Descriptor target) {
        return of(ValidTrace.of(trace), target);
    }

    public static Program of(ValidTrace trace, Descriptor target) {
        Program program = lowered(trace, target);
        return target.claim().has(Deviation.DEFERS_DEALLOCS) ? program.collecting() : program;
    }

    /** Outside the threads, each call's deallocs are collected before the next. In them, a dealloc can be put off until all have ended. */
    private Program collecting() {
        Call collect = Call.of(Op.COLLECT).at(Step.CLEAN_UP);
        return new Program(
                collectingAfterEach(before),
                threads.stream()
                        .map(steps -> Stream.concat(steps.stream(), Stream.of(collect))
                                .toList())
                        .toList(),
                schedule,
                Stream.concat(Stream.of(collect).filter(unused -> isConcurrent()), collectingAfterEach(after).stream())
                        .toList(),
                cleanUp.stream().flatMap(call -> Stream.of(call, collect)).toList(),
                inspected,
                movesEndSource);
    }

    /** Nothing may come between a returning call and the one that accepts it. */
    private static List<Step> collectingAfterEach(List<Step> steps) {
        return steps.stream()
                .flatMap(step -> step instanceof Call call && !call.op().returns()
                        ? Stream.of(call, Call.of(Op.COLLECT).at(call.line()))
                        : Stream.of(step))
                .toList();
    }

    private static Program lowered(ValidTrace trace, Descriptor target) {
        List<Step> steps = trace.steps();
        List<Call> cleanUp = CleanUp.after(steps, target);
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) instanceof Step.Parallel parallel) {
                return new Program(
                        lower(steps.subList(0, i), true),
                        parallel.threads().stream()
                                .map(thread -> thread(thread, cleanUp))
                                .toList(),
                        parallel.schedule(),
                        lower(steps.subList(i + 1, steps.size()), false),
                        cleanUp,
                        target.level() == Level.LAYOUT,
                        target.claim().has(Deviation.MOVES_END_SOURCE));
            }
        }
        return new Program(
                lower(steps, false),
                List.of(),
                null,
                List.of(),
                cleanUp,
                target.level() == Level.LAYOUT,
                target.claim().has(Deviation.MOVES_END_SOURCE));
    }

    public boolean isConcurrent() {
        return !threads.isEmpty();
    }

    public Program withSchedule(@Nullable String words) {
        return new Program(before, threads, words, after, cleanUp, inspected, movesEndSource);
    }

    private static List<Step> lower(List<Step> steps, boolean hooksMayRace) {
        List<Step> lowered = new ArrayList<>(steps.size());
        for (Step step : steps) {
            if (step instanceof Call call && call.op() == Op.RELEASE && call.times() > 1) {
                lowered.add(call.times(call.times() - 1));
                lowered.add(call.times(1));
            } else if (step instanceof Step.Hook hook) {
                lowered.add(hook.withBlocks(List.of(hooksMayRace ? singly(hook.body()) : lower(hook.body(), false))));
            } else {
                lowered.add(step);
            }
        }
        return lowered;
    }

    /** Another thread can come between any two calls of an {@code xN}. The monitor leaves a longer one undecided. */
    private static List<Step> singly(List<Step> steps) {
        List<Step> singles = new ArrayList<>();
        for (Step step : steps) {
            singles.addAll(
                    step instanceof Call call && call.times() <= Limits.THREAD_CALLS
                            ? Collections.nCopies((int) call.times(), call.times(1))
                            : lower(List.of(step), true));
        }
        return singles;
    }

    private static List<Step> thread(List<Step> steps, List<Call> cleanUp) {
        List<Step> singles = singly(steps);
        cleanUp.stream().filter(call -> call.op() == Op.EXIT_THREAD).forEach(singles::add);
        return singles;
    }
}
