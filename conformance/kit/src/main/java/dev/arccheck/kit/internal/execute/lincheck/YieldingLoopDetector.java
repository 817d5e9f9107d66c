package dev.arccheck.kit.internal.execute.lincheck;

import java.util.BitSet;
import kotlin.Pair;
import org.jetbrains.kotlinx.lincheck.strategy.managed.LoopDetector;
import org.jetbrains.lincheck.descriptors.MethodDescriptor;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Lincheck's loop detector, which knows a waiting loop only by its length, taught that a loop that yields is waiting.
 * A contended spin lock then costs one iteration and not hundreds. It is also the one place that is told of each call, so it
 * passes them on to {@link UnseenCalls} and {@link RealValues}.
 */
final class YieldingLoopDetector implements LoopDetector {
    private final LoopDetector counter;
    private final BitSet yielded = new BitSet();

    private final UnseenCalls unseenCalls;
    private final RealValues.Resumer resumer = new RealValues.Resumer();
    private boolean anyYielded;

    YieldingLoopDetector(LoopDetector counter, UnseenCalls unseenCalls) {
        this.counter = counter;
        this.unseenCalls = unseenCalls;
    }

    /** Whether any thread has yielded in this schedule. */
    boolean anyYielded() {
        return anyYielded;
    }

    @Override
    public Decision onMethodEnter(int thread, int place, int method, @Nullable Object receiver, Object[] arguments) {
        if (receiver == null && arguments.length == 0 && isYield(method)) {
            yielded.set(thread);
            anyYielded = true;
        }
        unseenCalls.beforeCall(thread, place, method, receiver);
        resumer.beforeCall(thread, place, method, receiver, arguments);
        return counter.onMethodEnter(thread, place, method, receiver, arguments);
    }

    private static boolean isYield(int id) {
        MethodDescriptor method =
                LincheckInstrumentation.INSTANCE.getContext().getMethodPool().get(id);
        return method.getClassName().equals(Thread.class.getName())
                && (method.getMethodName().equals("yield")
                        || method.getMethodName().equals("onSpinWait"));
    }

    @Override
    public Pair<Boolean, Decision> onLoopIteration(int thread, int place, int loop) {
        Pair<Boolean, Decision> counted = counter.onLoopIteration(thread, place, loop);
        boolean waiting = yielded.get(thread) && counted.getSecond() == Decision.IDLE;
        yielded.clear(thread);
        return waiting ? new Pair<>(counted.getFirst(), Decision.SWITCH_THREAD) : counted;
    }

    @Override
    public void resetAll() {
        yielded.clear();
        anyYielded = false;
        counter.resetAll();
    }

    @Override
    public void resetThread(int thread) {
        counter.resetThread(thread);
    }

    @Override
    public void beforeLoopEnter(int thread, int place, int loop) {
        counter.beforeLoopEnter(thread, place, loop);
    }

    @Override
    public Decision onIrreducibleLoopIteration(int thread, int place, int loop) {
        return counter.onIrreducibleLoopIteration(thread, place, loop);
    }

    @Override
    public Decision onAwaitLoopPath(int thread, int place, int loop) {
        return counter.onAwaitLoopPath(thread, place, loop);
    }

    @Override
    public @Nullable Integer afterLoopExit(int thread, int place, int loop, boolean reachableFromOutside) {
        return counter.afterLoopExit(thread, place, loop, reachableFromOutside);
    }

    @Override
    public void onMethodExit(
            int thread, int method, @Nullable Object receiver, Object[] arguments, @Nullable Object result) {
        resumer.afterCall(thread);
        counter.onMethodExit(thread, method, receiver, arguments, result);
    }

    @Override
    public int getCurrentLoopIteration(int thread, int loop, int place) {
        return counter.getCurrentLoopIteration(thread, loop, place);
    }

    @Override
    public int getCurrentMethodId(int thread) {
        return counter.getCurrentMethodId(thread);
    }
}
