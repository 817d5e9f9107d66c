package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a race with no scheduler and no probes: each thread is a real one, and ends before the next begins. */
public final class SerialRun {
    /** The processor time, or the wait, after which a call of a thread is taken to hang. */
    private static final Duration HANG = Duration.ofSeconds(2);

    private SerialRun() {}

    /** The program's threads in the order in which they began in a history, and then those that did not. */
    public static List<Integer> order(Program program, List<Event> history) {
        return Stream.concat(
                        history.stream().map(Event::thread).filter(thread -> thread != 0),
                        IntStream.rangeClosed(1, program.threads().size()).boxed())
                .distinct()
                .toList();
    }

    /** {@code watch} is given the run, and null after it. A hang is left to whatever watches it, as in a sequential run. */
    public static List<Event> history(
            Program program, RuntimeProvider provider, List<Integer> order, Consumer<@Nullable Progress> watch) {
        return history(program, provider, order, watch, false);
    }

    /** The same, but a thread of the race that hangs ends the history. It cannot be stopped, and is left behind as a daemon. */
    public static List<Event> historyUpToHang(
            Program program, RuntimeProvider provider, List<Integer> order, Consumer<@Nullable Progress> watch) {
        return history(program, provider, order, watch, true);
    }

    private static List<Event> history(
            Program program,
            RuntimeProvider provider,
            List<Integer> order,
            Consumer<@Nullable Progress> watch,
            boolean givesUp) {
        RaceRun run = new RaceRun(program, provider::create, event -> {});
        try {
            watch.accept(run);
            run.play(Interpreter::before, thrown -> {});
            watch.accept(givesUp ? null : run);
            for (int thread : order) {
                if (!ends(run, thread, givesUp)) {
                    run.hung();
                    return run.historySoFar();
                }
            }
            watch.accept(run);
            run.play(Interpreter::after, thrown -> {});
        } finally {
            watch.accept(null);
        }
        return run.history();
    }

    private static boolean ends(RaceRun run, int number, boolean givesUp) {
        Thread thread = new Thread(
                null,
                () -> run.play(interpreter -> interpreter.thread(number), thrown -> {}),
                "arccheck thread " + number,
                DeepStack.BYTES);
        thread.setDaemon(true);
        thread.start();
        Watchdog watchdog = new Watchdog(thread);
        try {
            do {
                thread.join(Watchdog.TICK.toMillis());
            } while (thread.isAlive() && !(givesUp && watchdog.isStuck(run, () -> HANG)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("a race was interrupted", e);
        }
        return !thread.isAlive();
    }
}
