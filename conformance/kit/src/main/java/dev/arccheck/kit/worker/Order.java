package dev.arccheck.kit.worker;

import dev.arccheck.kit.engine.Batch;
import dev.arccheck.kit.judge.Signature;
import dev.arccheck.spec.Level;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a worker is sent.
 *
 * @param found the failures so far; one that none of them explains is kept beside those that they do
 * @param avoid the kinds of operation in each hang found so far; a trace that has them all is left out
 * @param patience how long one call may take before it counts as a hang
 * @param deadline when to stop, between traces or between the schedules of a deep exploration
 * @param cutsQuickRaces whether the deadline also stops a quick exploration
 * @param mostSchedules how many to try of each race
 * @param failFast whether to stop once there are enough failures to choose a small one from
 */
public record Order(
        Batch batch,
        Level level,
        List<Signature> found,
        List<Set<String>> avoid,
        Duration patience,
        @Nullable Instant deadline,
        boolean cutsQuickRaces,
        long mostSchedules,
        boolean failFast)
        implements Serializable {
    public static final Duration PATIENCE = Duration.ofSeconds(2);

    /** An order that is no part of a longer run. */
    public static Order alone(Batch batch, Level level, Duration patience) {
        return new Order(batch, level, List.of(), List.of(), patience, null, true, Long.MAX_VALUE, true);
    }

    public Order until(@Nullable Instant other) {
        return new Order(batch, level, found, avoid, patience, other, cutsQuickRaces, mostSchedules, failFast);
    }

    public Order within(long schedules) {
        return new Order(batch, level, found, avoid, patience, deadline, cutsQuickRaces, schedules, failFast);
    }
}
