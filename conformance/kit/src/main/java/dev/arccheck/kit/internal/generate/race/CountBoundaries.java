package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Finds the counts at which a runtime changes how it counts. Those are where one more retain takes a new path through its code. */
final class CountBoundaries {
    /** Each run of a race has to climb to its count, so a higher one would take too long. */
    private static final int HIGHEST_POWER = 16;

    private static final int MOST_BOUNDARIES = 3;

    /** A path is new only once, so to go back takes a new process. Hence each pass narrows a range by this much, and not by half. */
    private static final int PARTS = 32;

    /** Two numbers of retains. The higher took a path that the lower did not. */
    private record Range(long low, long high) {
        LongStream parts() {
            return LongStream.rangeClosed(0, PARTS).map(part -> low + (high - low) * part / PARTS);
        }
    }

    private CountBoundaries() {}

    /** The lowest few, or none if the runtime's code cannot be seen. */
    static List<Long> of(BatchContext context) {
        CodeRecorder recorder = context.recorder().orElse(null);
        if (recorder == null) {
            return List.of();
        }
        long limit = context.target().claim().countLimit() / 4;
        List<Range> ranges = newPaths(
                LongStream.rangeClosed(0, HIGHEST_POWER)
                        .map(power -> (1L << power) + 2)
                        .filter(count -> count <= limit),
                recorder,
                context);
        while (ranges.stream().anyMatch(range -> range.high() - range.low() > 1)) {
            List<Range> wide = ranges;
            ranges = newPaths(wide.stream().flatMapToLong(Range::parts).distinct(), recorder, context).stream()
                    .filter(part ->
                            wide.stream().anyMatch(range -> range.low() <= part.low() && part.high() <= range.high()))
                    .toList();
        }
        return ranges.stream().map(Range::high).toList();
    }

    /** Retains an object so many times, for each number in turn. A run that does not pass ends the search. */
    private static List<Range> newPaths(LongStream retains, CodeRecorder recorder, BatchContext context) {
        recorder.startAfresh();
        List<Range> ranges = new ArrayList<>();
        long previous = 0;
        long reached = 0;
        for (long times : retains.toArray()) {
            Trace climb = Trace.of(List.of(
                    Step.Call.of(Op.ALLOC, "a"), Step.Call.of(Op.RETAIN, "a").times(times)));
            if (ranges.size() == MOST_BOUNDARIES || !(context.judge(climb, Depth.QUICK) instanceof Verdict.Passed)) {
                break;
            }
            long before = reached;
            reached = recorder.count();
            if (reached > before && previous > 0) {
                ranges.add(new Range(previous, times));
            }
            previous = times;
        }
        return ranges;
    }
}
