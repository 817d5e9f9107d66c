package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.spec.Level;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a check is asked to do.
 *
 * @param level where to check, if lower than the target's claim
 * @param time how long to search; without it a run does a fixed amount of work
 */
public record Options(
        @Nullable Level level,
        Set<Engine> engines,
        long seed,
        @Nullable Duration time,
        boolean failFast,
        Shard shard) {
    public static final long DEFAULT_SEED = 1;

    public static Options defaults() {
        return new Options(null, Engine.DEFAULT, DEFAULT_SEED, null, false, Shard.WHOLE);
    }

    public Options at(@Nullable Level other) {
        return new Options(other, engines, seed, time, failFast, shard);
    }

    public Options only(Engine... others) {
        return new Options(level, Set.of(others), seed, time, failFast, shard);
    }

    public Options seeded(long other) {
        return new Options(level, engines, other, time, failFast, shard);
    }

    public Options lasting(@Nullable Duration other) {
        return new Options(level, engines, seed, other, failFast, shard);
    }

    public Options sharded(Shard part) {
        return new Options(level, engines, seed, time, failFast, part);
    }

    public Options failingFast() {
        return new Options(level, engines, seed, time, true, shard);
    }
}
