package dev.arccheck.kit.check;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.engine.Replay;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.shrink.Shrinker;
import dev.arccheck.kit.target.Descriptor;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.target.SetupException;
import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.kit.worker.Harvest;
import dev.arccheck.kit.worker.Order;
import dev.arccheck.kit.worker.Worker;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges and shrinks single traces in a worker of its own. */
public final class Examiner implements AutoCloseable {
    /** A hang costs a worker, so shrinking one gets only so many, and a shorter wait for each. */
    private static final int MOST_RESTARTS = 40;

    private static final Duration SHORT_PATIENCE = Duration.ofMillis(250);

    /** A race that does not fail costs a whole exploration. */
    private static final int MOST_FRUITLESS_RACES = 40;

    /** For a race that takes two switches to show, whose every exploration can take minutes. */
    private static final Duration FOR_A_DEEP_RACE = Duration.ofMinutes(1);

    private final Worker worker;
    private final Level level;
    private int restarts;
    private int fruitlessRaces;

    /**
     * Opens the target.
     *
     * @param level where to check, if lower than the target's claim
     * @throws SetupException if the target cannot be opened, or does not claim that level
     */
    public Examiner(TargetSpec spec, @Nullable Level level) {
        worker = new Worker(spec, true);
        try {
            Level claimed = worker.greeting().target().level();
            this.level = level == null ? claimed : level;
            if (!claimed.includes(this.level)) {
                throw new SetupException(
                        spec.label() + " claims only the " + claimed + " level, so it cannot be checked at " + level);
            }
        } catch (RuntimeException e) {
            worker.close();
            throw e;
        }
    }

    public Descriptor target() {
        return worker.greeting().target().at(level);
    }

    Worker worker() {
        return worker;
    }

    /** The verdict on a valid trace. */
    public Verdict judge(Trace trace, Effort effort) {
        return judge(trace, effort, Order.PATIENCE, null);
    }

    private Verdict judge(Trace trace, Effort effort, Duration patience, @Nullable Instant deadline) {
        Harvest harvest = worker.run(
                Order.alone(new Replay(List.of(trace), effort), level, patience).until(deadline));
        restarts += harvest.cutShort() ? 1 : 0;
        return requireNonNull(harvest.last());
    }

    /** Judges the traces made from a failure. Each that passes costs every schedule, so it tries no more than the failure took. */
    Function<Trace, Verdict> oracleFor(Failure failure, Duration patience) {
        if (!failure.trace().isConcurrent()
                || judge(failure.trace().withSchedule(null), Effort.QUICK) instanceof Failure) {
            return trace -> judge(trace, Effort.QUICK, patience, null);
        }
        Instant deadline = Instant.now().plus(FOR_A_DEEP_RACE);
        return trace -> judge(trace, Effort.DEEP, patience, deadline);
    }

    public Failure shrink(Failure failure) {
        Function<Trace, Verdict> oracle = oracleFor(failure, SHORT_PATIENCE);
        restarts = 0;
        fruitlessRaces = 0;
        Failure shrunk = Shrinker.shrink(
                failure,
                candidate -> {
                    Verdict verdict = oracle.apply(candidate);
                    fruitlessRaces += candidate.isConcurrent() && !breaks(verdict, failure.rule()) ? 1 : 0;
                    return verdict;
                },
                () -> restarts < MOST_RESTARTS && fruitlessRaces < MOST_FRUITLESS_RACES);
        if (fruitlessRaces >= MOST_FRUITLESS_RACES) {
            shrunk = Shrinker.prune(shrunk, oracle);
        }
        // With so little patience, a slow call may have passed for a hang.
        return restarts == 0 || breaks(judge(shrunk.trace(), Effort.DEEP), failure.rule()) ? shrunk : failure;
    }

    private static boolean breaks(Verdict verdict, Rule rule) {
        return verdict instanceof Failure failure && failure.rule() == rule;
    }

    @Override
    public void close() {
        worker.close();
    }
}
