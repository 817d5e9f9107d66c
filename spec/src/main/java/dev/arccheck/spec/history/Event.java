package dev.arccheck.spec.history;

import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened. A history lists events in real-time order and ends with an {@link End}.
 *
 * <p>Thread 0 runs the trace, and the threads of its {@code parallel} block count from 1. Objects go by their names in
 * the trace. An address is named after the last object made there, and one that never held an object by its hex digits.
 */
public sealed interface Event extends Serializable {
    default int thread() {
        return 0;
    }

    record Call(int thread, Step.Call step) implements Event {}

    /**
     * The thread's innermost call returned.
     *
     * @param result an object, an unsigned number, true, false or one of {@link Words}; if the results of an {@code xN}
     *     step differ, the first two that do, joined by a slash
     */
    record Return(int thread, String result) implements Event {}

    /** The address of the object being made, for the levels that depend on stripes. */
    record Placed(int thread, long address) implements Event {}

    /** A callback began. The calls of its hook, if one is armed, come before its {@link Leave}. */
    record Enter(int thread, Callback callback, String object) implements Event {}

    record Leave(int thread, Callback callback, String object) implements Event {}

    /** The runtime sent a message, so many times with no other event between. */
    record Sent(int thread, Selector selector, String object, long times) implements Event {
        @Override
        public String toString() {
            return selector == Selector.MOVE_TO_HEAP
                    ? object + " is copied to the heap"
                    : Words.of(selector) + " is sent to " + object + (times == 1 ? "" : " x" + times);
        }
    }

    record Warned(int thread, Warning warning) implements Event {}

    /** The {@code parallel} block began. */
    record Fork() implements Event {}

    /** All of its threads have ended. */
    record Join() implements Event {}

    /** The declared memory orders of this run were followed, and the rule had something to say about them. */
    record OrderChecked(Rule rule) implements Event {}

    /**
     * The declared memory orders do not put another thread's work before this point.
     *
     * @param callback the dealloc that has just begun, which must follow the other thread's use of the object, or the other
     *     thread's +initialize, which the call that has just returned must follow
     */
    record Unordered(
            int thread,
            int otherThread,
            Callback callback,
            String object,
            @Nullable Edge nearest) implements Event {}

    /** Two accesses conflict, one of them plain, and neither happens before the other. */
    record DataRace(Access first, Access second, @Nullable Edge nearest) implements Event {
        @Override
        public int thread() {
            return second.thread();
        }
    }

    /** The same between two places in the runtime's code, where it may be harmless and on purpose, so that it is only noted. */
    record ToleratedRace(String first, String second) implements Event {}

    /**
     * An atomic load did not read the latest store, as its declared order allows.
     *
     * @param read the store that it read, unless that came before the threads began
     * @param missed the next store after that
     * @param nearest how the two threads came nearest to being ordered between that store and the load
     */
    record StaleRead(
            Access load,
            @Nullable Access read,
            Access missed,
            @Nullable Edge nearest) implements Event {
        @Override
        public int thread() {
            return load.thread();
        }
    }

    /** A weak compare-and-set failed, though it found what it expected. */
    record SpuriousFailure(int thread, String where) implements Event {}

    record ObjectSnapshot(String object, ObjectState state) implements Event {}

    /** A weak slot's raw content, and whether the weak entry of that content lists the slot. */
    record SlotSnapshot(String slot, String content, boolean registered) implements Event {}

    record PoolSnapshot(PoolState state) implements Event {}

    /** What is still allocated after the clean-up: see {@link HeapAccounting}. */
    record Census(long liveObjects, long staleEntries) implements Event {
        @Override
        public String toString() {
            return "objects allocated: " + liveObjects + ", stale entries: " + staleEntries;
        }
    }

    /** How the run ended, and on which thread if that is known. */
    record End(int thread, Outcome outcome, String detail) implements Event {
        public static final End COMPLETED = new End(0, Outcome.COMPLETED, "");

        @Override
        public String toString() {
            return outcome.name().toLowerCase(Locale.ROOT).replace('_', ' ') + (detail.isEmpty() ? "" : ": " + detail);
        }
    }
}
