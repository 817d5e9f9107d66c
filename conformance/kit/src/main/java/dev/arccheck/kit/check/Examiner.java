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
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges and shrinks single traces in a worker of its own. */
public final class Examiner implements AutoCloseable {
    /** A hang costs a worker, so shrinking one gets only so many, and a shorter wait for each. */
    private static final int MOST_RESTARTS = 40;

    private static final Duration SHORT_PATIENCE = Duration.ofMillis(250);

    /** A race that does not fail costs a whole exploration. */
    private static final int MOST_FRUITLESS_RACES = 40;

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
        return judge(trace, effort, Order.PATIENCE);
    }

    private Verdict judge(Trace trace, Effort effort, Duration patience) {
        Harvest harvest = worker.run(Order.alone(new Replay(List.of(trace), effort), level, patience));
        restarts += harvest.cutShort() ? 1 : 0;
        return requireNonNull(harvest.last());
    }

    public Failure shrink(Failure failure) {
        // Each candidate that passes costs every schedule, so a race gets no more of them than it needs.
        Effort effort = !failure.trace().isConcurrent() || judge(failure.trace(), Effort.QUICK) instanceof Failure
                ? Effort.QUICK
                : Effort.DEEP;
        restarts = 0;
        fruitlessRaces = 0;
        Failure shrunk = Shrinker.shrink(
                failure,
                candidate -> {
                    Verdict verdict = judge(candidate, effort, SHORT_PATIENCE);
                    fruitlessRaces += candidate.isConcurrent()
                                    && !(verdict instanceof Failure again && again.rule() == failure.rule())
                            ? 1
                            : 0;
                    return verdict;
                },
                () -> restarts < MOST_RESTARTS && fruitlessRaces < MOST_FRUITLESS_RACES);
        if (fruitlessRaces >= MOST_FRUITLESS_RACES) {
            shrunk = Shrinker.prune(shrunk, candidate -> judge(candidate, effort));
        }
        boolean confirmed = restarts == 0
                || (judge(shrunk.trace(), effort) instanceof Failure again && again.rule() == failure.rule());
        return confirmed ? shrunk : failure;
    }

    @Override
    public void close() {
        worker.close();
    }
}
