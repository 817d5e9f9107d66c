package dev.arccheck.kit.internal.judge.choices;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;

/** Runs real threads one at a time. A seed decides which goes on at each {@link #maySwitch}, so a run repeats. */
final class Turns {
    /** Unwinds a thread after another has ended the run. */
    private static final class Stopped extends RuntimeException {}

    private final SplittableRandom random;

    /** A permit for each unfinished thread. Only the running thread touches the fields. */
    private final List<Semaphore> unfinished = new ArrayList<>();

    private Semaphore running;
    private boolean stopped;
    private Throwable thrown;

    Turns(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Runs {@code body} on threads numbered from 1, and waits for them all. */
    void run(int count, IntConsumer body) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            int number = i;
            Semaphore turn = new Semaphore(0);
            unfinished.add(turn);
            threads.add(new Thread(() -> runInTurn(turn, () -> body.accept(number))));
        }
        threads.forEach(Thread::start);
        wakeOne();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        if (thrown != null) {
            throw new AssertionError("a thread threw", thrown);
        }
    }

    /** Lets any thread go on, perhaps this one. Outside {@link #run} it does nothing. */
    void maySwitch() {
        if (!unfinished.isEmpty()) {
            Semaphore own = running;
            wakeOne();
            await(own);
        }
    }

    /** No other thread takes another step. */
    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped;
    }

    private void runInTurn(Semaphore turn, Runnable body) {
        try {
            await(turn);
            body.run();
        } catch (Stopped expected) {
            // The thread that ended the run has said why.
        } catch (RuntimeException | Error e) {
            thrown = e;
            stop();
        }
        unfinished.remove(turn);
        if (!unfinished.isEmpty()) {
            wakeOne();
        }
    }

    private void wakeOne() {
        running = unfinished.get(random.nextInt(unfinished.size()));
        running.release();
    }

    private void await(Semaphore turn) {
        turn.acquireUninterruptibly();
        if (stopped) {
            throw new Stopped();
        }
    }
}
