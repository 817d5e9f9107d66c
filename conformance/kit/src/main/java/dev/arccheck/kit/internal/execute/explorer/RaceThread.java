package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.DeepStack;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that runs one thread of a race after another, and waits for its turn in between. */
final class RaceThread extends Thread {

    private final int number;
    private volatile @Nullable Scheduler next;
    private @Nullable Scheduler scheduler;

    RaceThread(int number) {
        super(null, null, "arccheck race thread " + number, DeepStack.BYTES, false);
        this.number = number;
        setDaemon(true);
    }

    /** The scheduler of the run in progress. Only this thread may ask. */
    Scheduler scheduler() {
        return requireNonNull(scheduler);
    }

    /** It does not wake until it is given its first turn. */
    void assign(Scheduler run) {
        next = run;
    }

    @Override
    public void run() {
        while (!isInterrupted()) {
            Scheduler assigned = next;
            if (assigned == null) {
                LockSupport.park(this);
                continue;
            }
            next = null;
            scheduler = assigned;
            assigned.runThread(number);
        }
    }
}
