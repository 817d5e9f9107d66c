package dev.arccheck.kit.internal.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.generate.RelaxedReplay;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges and shrinks single traces in a worker of its own. */
public final class TraceWorker implements AutoCloseable {
    /** A hang costs a worker, so shrinking one gets only so many, and a shorter wait for each. */
    private static final int MOST_RESTARTS = 40;

    private static final Duration SHORT_HANG_TIMEOUT = Duration.ofMillis(250);

    /** A race that does not fail costs a whole exploration, so shrinking one stops after so many schedules of those. */
    private static final int MOST_FRUITLESS_SCHEDULES = 6_000;

    /** For a race that takes a deep search to show, whose every exploration can take minutes. */
    private static final Duration FOR_A_DEEP_RACE = Duration.ofMinutes(1);

    /** The most calls in its threads with which a race that has a schedule is still searched with one switch, and with two. */
    private static final int MOST_CALLS_FOR_ONE_SWITCH = 16;

    private static final int MOST_CALLS_FOR_TWO = 8;

    /** How long the replay of a race searches, unless it is told. */
    public static final Duration FOR_A_REPLAY = Duration.ofSeconds(20);

    private final Worker worker;
    private final Descriptor target;
    private final Level level;
    private int restarts;

    /** How many the last trace took. */
    private long schedules;

    private long fruitlessSchedules;

    /** The last failure that {@link #repeat} gave. To see a hang once more would take seconds. */
    private Optional<Failure> repeated = Optional.empty();

    /**
     * Opens the target.
     *
     * @param level where to check, if lower than the target's claim
     * @throws SetupException if the target cannot be opened, or does not claim that level
     */
    public TraceWorker(TargetSpec spec, @Nullable Level level) {
        worker = Worker.of(spec, true);
        try {
            Descriptor claimed = worker.target();
            this.level = level == null ? claimed.level() : level;
            if (!claimed.level().includes(this.level)) {
                throw new SetupException(spec.label() + " claims only the " + claimed.level()
                        + " level, so it cannot be checked at " + level);
            }
            target = claimed.at(this.level);
        } catch (RuntimeException e) {
            worker.close();
            throw e;
        }
    }

    public Descriptor target() {
        return target;
    }

    /** The verdict on a valid trace. */
    public Verdict judge(Trace trace, Effort effort) {
        return judge(trace, effort, BatchRequest.HANG_TIMEOUT, null);
    }

    private Verdict judge(Trace trace, Effort effort, Duration hangTimeout, @Nullable Instant deadline) {
        return requireNonNull(run(trace, effort, hangTimeout, deadline).last());
    }

    private BatchResult run(Trace trace, Effort effort, Duration hangTimeout, @Nullable Instant deadline) {
        BatchResult result = worker.run(BatchRequest.alone(new Replay(List.of(trace), effort), level, hangTimeout)
                .until(deadline));
        restarts += result.cutShort() ? 1 : 0;
        schedules = result.coverage().of(Count.INTERLEAVINGS);
        return result;
    }

    /**
     * Judges a trace that may have taken a long run to find. A race passes if it survives the schedules of a default
     * check, and as many others as there is time for.
     *
     * @param time how long to search. Without it the search is bounded, and ends after {@link #FOR_A_REPLAY} at the latest
     */
    public Replayed replay(Trace trace, @Nullable Duration time) {
        Instant deadline = trace.isConcurrent() ? Instant.now().plus(requireNonNullElse(time, FOR_A_REPLAY)) : null;
        // To try every schedule of a long race can take longer than there is, so samples go first.
        if (trace.callsInThreads() > MOST_CALLS_FOR_ONE_SWITCH
                && target().has(Capability.LONG_THREADS)
                && judge(trace, Sampling.USUAL, BatchRequest.HANG_TIMEOUT, deadline) instanceof Failure failure) {
            return new Replayed(failure, schedules, 0, false);
        }
        BatchResult first = run(trace, Depth.QUICK, BatchRequest.HANG_TIMEOUT, deadline);
        long quick = first.coverage().of(Count.INTERLEAVINGS);
        Verdict verdict = requireNonNull(first.last());
        if (!trace.isConcurrent() || !(verdict instanceof Verdict.Passed)) {
            return new Replayed(verdict, quick, 0, verdict.equals(Verdict.Inconclusive.OUT_OF_TIME));
        }
        if (target().has(Capability.STALE_READS)
                && worker.run(BatchRequest.alone(
                                        new RelaxedReplay(List.of(trace), StaleSearch.Budget.ALONE),
                                        level,
                                        BatchRequest.HANG_TIMEOUT))
                                .last()
                        instanceof Failure failure) {
            return new Replayed(failure, quick, 0, false);
        }
        BatchResult second = run(trace, time == null ? Depth.DEEP : Depth.ENDLESS, BatchRequest.HANG_TIMEOUT, deadline);
        boolean outOfTime = Verdict.Inconclusive.OUT_OF_TIME.equals(second.last());
        return new Replayed(
                outOfTime ? verdict : requireNonNull(second.last()),
                quick,
                Math.max(0, second.coverage().of(Count.INTERLEAVINGS) - quick),
                outOfTime);
    }

    /** Runs a failure's trace in a new process, where nothing that an earlier trace or the machine did can be the cause. The failure that it gives has its stacks. */
    public Optional<Failure> repeat(Failure failure) {
        if (failure.rule() != Rule.RUN_NO_HANG || !repeated.equals(Optional.of(failure))) {
            repeated = runAfresh(failure);
        }
        return repeated;
    }

    private Optional<Failure> runAfresh(Failure failure) {
        worker.startAfresh();
        Trace trace = failure.trace();
        BatchResult result = run(trace, leastEffort(trace), BatchRequest.HANG_TIMEOUT, null);
        Verdict verdict = result.last();
        long needed = failure.exploration().histories();
        if (trace.isConcurrent()
                && leastEffort(trace) instanceof Depth
                && !(verdict instanceof Failure)
                && needed > result.coverage().of(Count.INTERLEAVINGS)) {
            // Schedules always come in the same order.
            verdict = worker.run(BatchRequest.alone(
                                    new Replay(List.of(trace), Depth.ENDLESS), level, BatchRequest.HANG_TIMEOUT)
                            .within(needed))
                    .last();
        }
        return verdict instanceof Failure again ? Optional.of(located(again)) : Optional.empty();
    }

    /** Taking stacks disturbs a run, so it is done apart from the verdict, and what it gives is kept only if it is the same failure. */
    private Failure located(Failure failure) {
        if (!failure.exploration().stacks().isEmpty()) {
            return failure;
        }
        Verdict again = worker.run(BatchRequest.alone(
                                new Replay(List.of(failure.trace()), leastEffort(failure.trace())),
                                level,
                                BatchRequest.HANG_TIMEOUT)
                        .locating())
                .last();
        return again instanceof Failure same
                        && same.rule() == failure.rule()
                        && same.trace().equals(failure.trace())
                ? new Failure(
                        same.trace(),
                        same.violation(),
                        same.history(),
                        same.exploration().after(failure.exploration().histories()))
                : failure;
    }

    /** A smaller trace that fails as a shrunk one does, if there now is one. */
    public Optional<Failure> worsened(Failure shrunk) {
        return Optional.of(shrunk)
                .filter(failure -> failure.rule() != Rule.TRACE_EXPECTATION)
                .map(this::prune)
                .filter(smaller -> !smaller.trace().equals(shrunk.trace()))
                .flatMap(this::repeat);
    }

    public Failure prune(Failure failure) {
        return Shrinker.prune(failure, this::judgeBriefly);
    }

    private Verdict judgeBriefly(Trace trace) {
        return judge(trace, leastEffort(trace), SHORT_HANG_TIMEOUT, null);
    }

    /** A long race is run only under its own schedule, since to try every other would take minutes. */
    public Effort leastEffort(Trace trace) {
        return trace.callsInThreads() > MOST_CALLS_FOR_ONE_SWITCH && followsSchedule(trace)
                ? Sampling.SAVED
                : Depth.QUICK;
    }

    private boolean followsSchedule(Trace trace) {
        return trace.isConcurrent()
                && target().has(Capability.LONG_THREADS)
                && Schedule.of(trace).isPresent();
    }

    private Optional<Failure> underItsSchedule(Failure failure) {
        return followsSchedule(failure.trace()) && judge(failure.trace(), Sampling.SAVED) instanceof Failure again
                ? Optional.of(again)
                : Optional.empty();
    }

    /** Judges the traces made from a failure. Each that passes costs every schedule, so it tries no more than the failure took. */
    public Function<Trace, Verdict> oracleFor(Failure failure, Duration hangTimeout) {
        return oracle(effortFor(failure), hangTimeout);
    }

    private Function<Trace, Verdict> oracle(Effort effort, Duration hangTimeout) {
        Instant deadline = effort == Depth.DEEP ? Instant.now().plus(FOR_A_DEEP_RACE) : null;
        return trace -> judge(trace, effort, hangTimeout, deadline);
    }

    private Effort effortFor(Failure failure) {
        Trace bare = failure.trace().withSchedule(null);
        boolean hasSchedule = underItsSchedule(failure).isPresent();
        long calls = hasSchedule ? bare.callsInThreads() : 0;
        if (!bare.isConcurrent()
                || (calls <= MOST_CALLS_FOR_ONE_SWITCH && judge(bare, Depth.QUICK) instanceof Failure)) {
            return Depth.QUICK;
        } else if (calls <= MOST_CALLS_FOR_TWO && judge(bare, Depth.TWO_SWITCHES) instanceof Failure) {
            return Depth.TWO_SWITCHES;
        }
        return hasSchedule ? Sampling.SAVED : Depth.DEEP;
    }

    /** A race is first shrunk under its own schedule, at one run for each candidate. What is left goes to the complete search. */
    public Failure shrink(Failure failure) {
        restarts = 0;
        Optional<Failure> scheduled = underItsSchedule(failure)
                .map(again -> Shrinker.shrink(
                        again, oracle(Sampling.SAVED, SHORT_HANG_TIMEOUT), () -> restarts < MOST_RESTARTS));
        Effort effort = effortFor(scheduled.orElse(failure));
        return scheduled.isPresent() && effort instanceof Sampling && restarts == 0
                ? scheduled.get()
                : shrinkBy(effort, scheduled.orElse(failure));
    }

    private Failure shrinkBy(Effort effort, Failure failure) {
        Function<Trace, Verdict> oracle = oracle(effort, SHORT_HANG_TIMEOUT);
        restarts = 0;
        fruitlessSchedules = 0;
        Failure shrunk = Shrinker.shrink(
                failure,
                candidate -> {
                    Verdict verdict = oracle.apply(candidate);
                    fruitlessSchedules += breaks(verdict, failure.rule()) ? 0 : schedules;
                    return verdict;
                },
                () -> restarts < MOST_RESTARTS && fruitlessSchedules < MOST_FRUITLESS_SCHEDULES);
        if (restarts >= MOST_RESTARTS || fruitlessSchedules >= MOST_FRUITLESS_SCHEDULES) {
            shrunk = Shrinker.finish(shrunk, this::judgeBriefly);
        }
        // With so short a timeout, a slow call may have passed for a hang.
        return restarts == 0
                ? shrunk
                : repeat(shrunk).filter(again -> again.rule() == failure.rule()).orElse(failure);
    }

    private static boolean breaks(Verdict verdict, Rule rule) {
        return verdict instanceof Failure failure && failure.rule() == rule;
    }

    @Override
    public void close() {
        worker.close();
    }
}
