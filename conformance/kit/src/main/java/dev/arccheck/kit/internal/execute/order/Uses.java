package dev.arccheck.kit.internal.execute.order;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks that each thread's use of an object happens before its dealloc, and that a +initialize happens before another
 * thread's use.
 *
 * <p>Most races leave references over, and their objects die after the join. The runtime cannot know of the join, so it is
 * given no edge here, and what a thread did before it gave a reference up must still be ordered by the runtime alone.
 */
final class Uses {
    /** For each thread, when it last used the object, and when it last gave up a reference. */
    private static final class Times {
        final int[] used = new int[Limits.THREADS + 1];
        final int[] gaveUp = new int[Limits.THREADS + 1];
    }

    private record Initialized(int thread, int time) {}

    private final HappensBefore order;
    private final Map<String, Times> objects = new HashMap<>();
    private final Map<String, Initialized> initialized = new HashMap<>();
    private final Set<String> reclassed = new HashSet<>();
    private final Map<Integer, Deque<Step.Call>> open = new HashMap<>();
    private final Language language;
    private final Unfollowed unfollowed;

    /** What each object certainly owns: by its cells that were written before the threads began, and not since. */
    private final Map<String, Map<Cell, String>> owned = new HashMap<>();

    private boolean anyChecked;
    private boolean anyUnfollowed;

    Uses(HappensBefore order, Language language, Unfollowed unfollowed) {
        this.order = order;
        this.language = language;
        this.unfollowed = unfollowed;
    }

    /** Takes each call, before the fork too. */
    void noteCells(Step.Call call, boolean isCertain) {
        Footprint typical = Footprint.of(call.op());
        if (call.op() == Op.STACK_BLOCK) {
            owned.put(call.subject(), new HashMap<>(Map.of(Cell.capture(call.subject()), call.operand(1))));
        } else if (call.op() == Op.REMOVE_ASSOCIATED) {
            owned.remove(call.subject());
        } else if (typical.write()
                .filter(write -> !write.cell().owner().isEmpty())
                .isPresent()) {
            Footprint.Write write = Footprint.of(call).write().orElseThrow();
            Map<Cell, String> cells = owned.computeIfAbsent(call.subject(), unused -> new HashMap<>());
            boolean owns = call.op().signature().contains(Operand.POLICY)
                    ? call.policy().owns()
                    : call.ivar() == Ivars.Kind.STRONG;
            cells.compute(write.cell(), (cell, old) -> isCertain && owns ? write.value() : null);
        }
    }

    /** Whether a dealloc was not ordered, but may have been by something that cannot be followed. */
    boolean anyUnfollowed() {
        return anyUnfollowed;
    }

    /** Takes each event from the fork on, and returns what it shows. */
    Optional<Event> observe(Event event) {
        int thread = event.thread();
        if (event instanceof Event.Call call) {
            open.computeIfAbsent(thread, unused -> new ArrayDeque<>()).push(call.step());
            called(thread, call.step());
        } else if (event instanceof Event.Return returned) {
            return returned(thread, requireNonNull(open.get(thread)).pop(), returned.result());
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC) {
            return dealloc(thread, enter.object());
        } else if (event instanceof Event.Leave leave && leave.callback() == Callback.INITIALIZE && thread != 0) {
            initialized.put(leave.object(), new Initialized(thread, order.tick(thread)));
        } else if (event instanceof Event.Sent sent && sent.selector() == Selector.MOVE_TO_HEAP) {
            movedToHeap(thread, sent.object());
        }
        return Optional.empty();
    }

    /** After the join: whether a dealloc that is yet to come has anything to be ordered after that thread 0 is not already. */
    boolean awaitDealloc() {
        for (Times times : objects.values()) {
            for (int thread = 1; thread <= Limits.THREADS; thread++) {
                if (!order.clockOf(0).covers(thread, times.gaveUp[thread])) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean anyChecked() {
        return anyChecked;
    }

    private void called(int thread, Step.Call call) {
        Footprint footprint = Footprint.of(call.op());
        if (footprint.presets()) {
            // No program can do this, so it need not keep a release sequence going.
            objects.remove(call.subject());
        } else if (thread != 0 && call.op() != Op.EXPECT && call.op() != Op.RETAIN_IF_LIVE) {
            for (int i = 0; i < call.operands().size(); i++) {
                if (call.op().operand(i).isObject() && call.names(i)) {
                    // A hand-off may come straight back to the thread, and leave the count alone.
                    use(thread, call.operand(i), footprint.subjectGain() < 0 && !footprint.handsOff());
                }
            }
            if (call.op() == Op.SET_CLASS) {
                reclassed.add(call.subject());
            }
        }
    }

    private Optional<Event> returned(int thread, Step.Call call, String result) {
        if (thread == 0 || !call.op().answers()) {
            return Optional.empty();
        }
        if ((call.op().resultRule() == Rule.WEAK_LOAD || call.op() == Op.RETAIN_IF_LIVE) && !result.equals(Words.NIL)) {
            use(thread, result, false);
        }
        Initialized earlier = initialized.get(result);
        boolean messaged = language == Language.JAVA
                && (call.op() == Op.RETAIN || call.op().resultRule() == Rule.WEAK_STORE);
        return earlier != null && messaged && !reclassed.contains(result)
                ? check(earlier.thread(), earlier.time(), thread, Callback.INITIALIZE, result)
                : Optional.empty();
    }

    private void use(int thread, String object, boolean givesUp) {
        Times times = objects.computeIfAbsent(object, unused -> new Times());
        times.used[thread] = order.tick(thread);
        if (givesUp) {
            times.gaveUp[thread] = times.used[thread];
        }
    }

    /** What was done to a block on the stack was not done to its copy, and a release of it gave nothing up. */
    private void movedToHeap(int thread, String block) {
        if (objects.remove(block) != null && thread != 0) {
            use(thread, block, false);
        }
    }

    private Optional<Event> dealloc(int thread, String object) {
        // The thread that deallocates an owner gives up the owner's references.
        if (thread != 0) {
            owned.getOrDefault(object, Map.of()).values().stream()
                    .filter(value -> !value.equals(object))
                    .forEach(value -> use(thread, value, true));
        }
        Times times = objects.remove(object);
        for (int other = 1; times != null && other <= Limits.THREADS; other++) {
            int time = (thread == 0 ? times.gaveUp : times.used)[other];
            if (other == thread
                    || time == 0
                    || (language == Language.C && !unfollowed.hasShownOrderSince(other, time))) {
                continue;
            }
            Optional<Event> unordered = check(other, time, thread, Callback.DEALLOC, object);
            boolean isUnknown = unordered.isPresent() && unfollowed.mayOrder(other, time, thread);
            anyUnfollowed |= isUnknown;
            anyChecked |= !isUnknown;
            if (unordered.isPresent() && !isUnknown) {
                return unordered;
            }
        }
        return Optional.empty();
    }

    private Optional<Event> check(int from, int time, int to, Callback callback, String object) {
        return order.clockOf(to).covers(from, time)
                ? Optional.empty()
                : Optional.of(new Event.Unordered(to, from, callback, object, order.nearestEdge(from, time, to)));
    }
}
