package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked to do.
 *
 * @param level where to check, if lower than the target's claim
 * @param time how long to search; without it a run does a fixed amount of work
 * @param first other traces to replay before the search
 * @param known failures that do not fail the run. Their traces are replayed before any other
 */
public record Options(
        @Nullable Level level,
        Set<Engine> engines,
        long seed,
        @Nullable Duration time,
        boolean failFast,
        Shard shard,
        List<Trace> first,
        List<Listed> known) {
    public static final long DEFAULT_SEED = 1;

    public static Options defaults() {
        return new Options(null, Engine.DEFAULT, DEFAULT_SEED, null, false, Shard.WHOLE, List.of(), List.of());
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

    public Options knowing(List<Listed> failures) {
        return new Options(level, engines, seed, time, failFast, shard, first, failures);
    }

    public Options replaying(List<Trace> traces) {
        return new Options(level, engines, seed, time, failFast, shard, traces, known);
    }

    public Options sharded(Shard part) {
        return new Options(level, engines, seed, time, failFast, part, first, known);
    }

    public Options failingFast() {
        return new Options(level, engines, seed, time, true, shard, first, known);
    }
}
