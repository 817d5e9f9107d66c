package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked to do.
 *
 * @param level where to check, if lower than the target's claim
 * @param time how long to search; without it a run does a fixed amount of work
 * @param first traces to replay before the search
 * @param known the ids of failures that do not fail the run
 */
public record Options(
        @Nullable Level level,
        Set<Engine> engines,
        long seed,
        @Nullable Duration time,
        boolean failFast,
        Shard shard,
        List<Trace> first,
        Set<String> known) {
    public static final long DEFAULT_SEED = 1;

    public static Options defaults() {
        return new Options(null, Engine.DEFAULT, DEFAULT_SEED, null, false, Shard.WHOLE, List.of(), Set.of());
    }

    public Options at(@Nullable Level other) {
        return new Options(other, engines, seed, time, failFast, shard, first, known);
    }

    public Options only(Engine... others) {
        return new Options(level, Set.of(others), seed, time, failFast, shard, first, known);
    }

    public Options seeded(long other) {
        return new Options(level, engines, other, time, failFast, shard, first, known);
    }

    public Options lasting(@Nullable Duration other) {
        return new Options(level, engines, seed, other, failFast, shard, first, known);
    }

    /** With these failures known, and their traces replayed first. */
    public Options knowing(Set<String> ids, List<Trace> traces) {
        return new Options(
                level,
                engines,
                seed,
                time,
                failFast,
                shard,
                Stream.concat(traces.stream(), first.stream()).toList(),
                Stream.concat(ids.stream(), known.stream()).collect(Collectors.toSet()));
    }

    public Options sharded(Shard part) {
        return new Options(level, engines, seed, time, failFast, part, first, known);
    }

    public Options failingFast() {
        return new Options(level, engines, seed, time, true, shard, first, known);
    }
}
