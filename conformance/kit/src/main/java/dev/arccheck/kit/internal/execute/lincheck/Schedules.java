package dev.arccheck.kit.internal.execute.lincheck;

import dev.arccheck.kit.internal.execute.ToolException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.runner.CompletedInvocationResult;
import org.jetbrains.kotlinx.lincheck.runner.InvocationResult;
import org.jetbrains.kotlinx.lincheck.runner.ManagedDeadlockInvocationResult;
import org.jetbrains.kotlinx.lincheck.runner.ManagedLivelockInvocationResult;
import org.jetbrains.kotlinx.lincheck.runner.RunnerTimeoutInvocationResult;
import org.jetbrains.kotlinx.lincheck.runner.UnexpectedExceptionInvocationResult;
import org.jetbrains.kotlinx.lincheck.strategy.Strategy;
import org.jetbrains.kotlinx.lincheck.strategy.managed.BaseObjectTracker;
import org.jetbrains.kotlinx.lincheck.strategy.managed.LoopDetector;
import org.jetbrains.kotlinx.lincheck.trace.Trace;
import org.jetbrains.kotlinx.lincheck.trace.TracePoint;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jspecify.annotations.Nullable;

/**
 * Lincheck's search of one scenario, a schedule at a time: all those with n switches before any with n + 1, always in
 * the same order. Its public {@code check} would say neither how far it got nor when to stop.
 */
final class Schedules implements AutoCloseable {
    /** Iterations of one loop, or nested calls of one method, that make a livelock. */
    private static final int ENDLESS = 2_000;

    /** The first schedule also pays for instrumenting the runtime. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final Strategy strategy;
    private final Field depth;
    private final Method clock;
    private final UnseenCalls unseenCalls;
    private final YieldingLoopDetector yields;
    private @Nullable InvocationResult last;

    /**
     * Starts Lincheck's threads.
     *
     * @param spins after how many iterations a loop is taken to be waiting for another thread
     */
    Schedules(int threads, int spins) throws ReflectiveOperationException {
        Method operation = Harness.class.getMethod("thread", int.class);
        List<List<Actor>> actors = IntStream.rangeClosed(1, threads)
                .mapToObj(number -> List.of(new Actor(operation, List.of(number))))
                .toList();
        strategy = new ModelCheckingOptions()
                .loopIterationsBeforeThreadSwitch(spins)
                .loopBound(ENDLESS + 4 * spins)
                .recursionBound(ENDLESS)
                .invocationTimeout$lincheck(TIMEOUT.toMillis())
                .createTestConfigurations(Harness.class)
                .createStrategy(Harness.class, new ExecutionScenario(List.of(), actors, List.of(), null), null);
        depth = field(strategy.getClass(), "maxNumberOfSwitches");
        clock = strategy.getClass().getMethod("getCurrentEventId");
        // Lincheck's own tracker has no switch points in an object that it thinks is one thread's, and it does not see
        // one published by compareAndExchange on an atomic array. This one takes every object to be shared.
        field(strategy.getClass(), "objectTracker").set(strategy, new BaseObjectTracker(true));
        Object snapshot =
                field(strategy.getClass().getSuperclass(), "memorySnapshot").get(strategy);
        field(snapshot.getClass(), "trackedObjects").set(snapshot, new NoSnapshot());
        Field detector = field(strategy.getClass().getSuperclass(), "loopDetector");
        unseenCalls = new UnseenCalls(strategy);
        yields = new YieldingLoopDetector((LoopDetector) detector.get(strategy), unseenCalls);
        detector.set(strategy, yields);
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Moves to the next schedule, if there is one. */
    boolean next() {
        return strategy.nextInvocation();
    }

    /** How many switches the current schedule may choose, beyond which thread starts. */
    int switches() throws IllegalAccessException {
        // The choice of the first thread is one level of the tree, and the last level is only ever surveyed.
        return Math.max(0, depth.getInt(strategy) - 2);
    }

    /** Runs the current schedule, and returns whether every thread came to its end. */
    boolean run(IntConsumer threads) {
        Harness.prepare(threads);
        InvocationResult result = strategy.runInvocation();
        last = result;
        if (result instanceof ManagedDeadlockInvocationResult || result instanceof ManagedLivelockInvocationResult) {
            return false;
        }
        if (result instanceof UnexpectedExceptionInvocationResult unexpected) {
            throw new ToolException("Lincheck failed", unexpected.getException());
        }
        if (result instanceof RunnerTimeoutInvocationResult) {
            throw new ToolException("a schedule did not end in " + TIMEOUT.toMinutes()
                    + " minutes: a thread is blocked in a call that Lincheck cannot see"
                    + unseenCall().map(spot -> "; " + spot).orElse(""));
        }
        if (!(result instanceof CompletedInvocationResult)) {
            throw new ToolException(
                    "Lincheck could not finish a schedule: " + result.getClass().getSimpleName());
        }
        return true;
    }

    /** Whether the last schedule was ended for the length of a loop that gave no sign of waiting. */
    boolean endedInLongLoop() {
        return last instanceof ManagedLivelockInvocationResult && !yields.anyYielded();
    }

    /** See {@link UnseenCalls#first}. */
    Optional<String> unseenCall() {
        return unseenCalls.first();
    }

    /** Runs the last schedule again, and returns all that its threads did. */
    List<TracePoint> rerun(IntConsumer threads) {
        Harness.prepare(threads);
        Trace trace = strategy.tryCollectTrace(last).getFirst();
        return trace == null ? List.of() : trace.getTrace();
    }

    /** The id of the latest trace point of the schedule in progress. */
    int now() {
        try {
            return (Integer) clock.invoke(strategy);
        } catch (ReflectiveOperationException e) {
            throw new ToolException("Lincheck failed", e);
        }
    }

    @Override
    public void close() {
        strategy.close();
    }
}
