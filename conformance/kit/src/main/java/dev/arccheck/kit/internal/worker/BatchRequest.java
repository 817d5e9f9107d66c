package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.cause.Signature;
import dev.arccheck.kit.internal.generate.Batch;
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
 * @param hangTimeout how long one call may take before it counts as a hang
 * @param deadline when to stop, between traces or between the schedules of a deep exploration
 * @param cutsQuickRaces whether the deadline also stops a quick exploration
 * @param mostSchedules how many to try of each race
 * @param failFast whether to stop once there are enough failures to choose a small one from
 * @param locates whether a failure is to say where in the runtime's code it went wrong
 * @param recordsCode whether the result is to say which of the runtime's code was reached
 */
public record BatchRequest(
        Batch batch,
        Level level,
        List<Signature> found,
        List<Set<String>> avoid,
        Duration hangTimeout,
        @Nullable Instant deadline,
        boolean cutsQuickRaces,
        long mostSchedules,
        boolean failFast,
        boolean locates,
        boolean recordsCode)
        implements Serializable {
    public static final Duration HANG_TIMEOUT = Duration.ofSeconds(2);

    /** A request that is no part of a longer run. */
    public static BatchRequest alone(Batch batch, Level level, Duration hangTimeout) {
        return new BatchRequest(
                batch, level, List.of(), List.of(), hangTimeout, null, true, Long.MAX_VALUE, true, false, false);
    }

    public BatchRequest until(@Nullable Instant other) {
        return new BatchRequest(
                batch,
                level,
                found,
                avoid,
                hangTimeout,
                other,
                cutsQuickRaces,
                mostSchedules,
                failFast,
                locates,
                recordsCode);
    }

    public BatchRequest within(long schedules) {
        return new BatchRequest(
                batch,
                level,
                found,
                avoid,
                hangTimeout,
                deadline,
                cutsQuickRaces,
                schedules,
                failFast,
                locates,
                recordsCode);
    }

    public BatchRequest locating() {
        return new BatchRequest(
                batch,
                level,
                found,
                avoid,
                hangTimeout,
                deadline,
                cutsQuickRaces,
                mostSchedules,
                failFast,
                true,
                recordsCode);
    }
}
