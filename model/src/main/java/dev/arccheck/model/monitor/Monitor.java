package dev.arccheck.model.monitor;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Linearizer.Atom;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a history to the ARC contract.
 *
 * <p>Each call becomes a few atomic steps on a {@link ReferenceState}. Sequential steps are taken as they come. From the start
 * of a {@code parallel} block they are collected instead, each with the two events that it lies between, and the
 * {@link Linearizer} looks for an order. So a final release is a hidden mark between its call and its dealloc, and a
 * copy is a load and a later release.
 *
 * <p>The violation that is reported is the one in the shortest prefix of the history that has any. A call that is still
 * open at the end of a prefix may or may not have taken effect.
 */
public final class Monitor {
    private static final class ThreadState {
        final Deque<OpenCall> calls = new ArrayDeque<>();
        int lastEvent;
    }

    private final List<Event> history;
    private final Claim claim;
    private final List<ThreadState> threads = new ArrayList<>();
    private final ReferenceState state;
    private final Callbacks callbacks;

    private final Consumer<Rule> tested;
    private @Nullable Linearizer linearizer;
    private int position;
    private boolean unordered;

    private Monitor(List<Event> history, Claim claim, Consumer<Rule> tested) {
        this.history = history;
        this.claim = claim;
        this.tested = tested;
        state = new ReferenceState(claim.has(Deviation.DEFERS_DEALLOCS), tested);
        callbacks = new Callbacks(tested);
    }

    /**
     * The first violation in the history of a valid trace. Nothing is judged from a {@code misuse} step on.
     *
     * @param tested is told each time that a rule could have been broken
     * @throws Undecided if the threads have too many orders to search
     */
    public static Optional<Violation> check(List<Event> history, Claim claim, Consumer<Rule> tested) {
        return new Monitor(history, claim, tested).check();
    }

    /**
     * The same for a race on real threads, whose history lists each thread's events together. It says nothing of how the
     * events of different threads were ordered, so any order will do.
     */
    public static Optional<Violation> checkUnordered(List<Event> history, Claim claim) {
        Monitor monitor = new Monitor(history, claim, rule -> {});
        monitor.unordered = true;
        return monitor.check();
    }

    /**
     * The state after each of these positions, for a person to look at. Each call of a race takes effect when it is seen to, which
     * is one order of those that the history allows, and an event that breaks a rule changes only as much as it can.
     */
    public static Map<Integer, Holdings> holdings(List<Event> history, Claim claim, Set<Integer> positions) {
        Monitor monitor = new Monitor(history, claim, rule -> {});
        Map<Integer, Holdings> after = new HashMap<>();
        for (; monitor.position < history.size(); monitor.position++) {
            try {
                if (!(history.get(monitor.position) instanceof Event.Fork)) {
                    monitor.observe(history.get(monitor.position));
                }
            } catch (RuleBroken | Undecided expected) {
                // The verdict has been given already.
            }
            if (positions.contains(monitor.position)) {
                after.put(monitor.position, Holdings.of(monitor.state));
            }
        }
        return after;
    }

    private Optional<Violation> check() {
        try {
            observeUpTo(history.size());
        } catch (RuleBroken broken) {
            return Optional.of(unlessEarlier(broken.at(position)));
        } catch (Undecided undecided) {
            return Optional.of(earlierViolation().orElseThrow(() -> undecided));
        }
        if (linearizer != null) {

            tested.accept(Rule.LOCK_OWNER);
        }
        return linearize().map(this::earliest);
    }

    private void observeUpTo(int length) {
        for (; position < length; position++) {
            Event event = history.get(position);
            if (event instanceof Event.Call call && call.step().misuse()) {
                return;
            }
            observe(event);
        }
    }

    private Violation unlessEarlier(Violation current) {
        try {
            return earlierViolation().orElse(current);
        } catch (Undecided tooManyOrders) {
            return current.perhapsHidingAnother();
        }
    }

    /**
     * The first violation among the steps that were collected before the current event.
     *
     * @throws Undecided if they have too many orders to search
     */
    private Optional<Violation> earlierViolation() {
        return linearizer == null || unordered
                ? Optional.empty()
                : violationInPrefix(position).map(this::earliest);
    }

    /** Given the violation of the events before the current one, bisects for the shortest prefix that has one. */
    private Violation earliest(Violation known) {
        Violation earliest = known;
        int passes = 0;
        int fails = position;
        while (!unordered && fails - passes > 1) {
            int middle = (passes + fails) / 2;
            Optional<Violation> found;
            try {
                found = violationInPrefix(middle);
            } catch (Undecided tooManyOrders) {
                // The later violation still stands.
                found = Optional.empty();
            }
            if (found.isPresent()) {
                earliest = found.get();
                fails = middle;
            } else {
                passes = middle;
            }
        }
        return earliest;
    }

    private Optional<Violation> violationInPrefix(int length) {
        Monitor prefix = new Monitor(history, claim, rule -> {});
        prefix.observeUpTo(length);
        return prefix.linearize();
    }

    /**
     * Looks for an order of the steps collected so far. The steps of an open call break no rule and have no deadline, so
     * an order in which they come last is one in which the call has not taken effect.
     */
    private Optional<Violation> linearize() {
        Linearizer steps = linearizer;
        if (steps == null) {
            return Optional.empty();
        }
        IntStream.range(0, threads.size())
                .filter(thread -> !thread(thread).calls.isEmpty())
                .forEach(thread -> innermost(thread).expand());
        return steps.search(state);
    }

    private void observe(Event event) {
        int thread = event.thread();
        if (event instanceof Event.Call call) {
            if (thread != 0 && call.step().times() > Limits.THREAD_CALLS) {
                throw new Undecided("a callback on a thread makes over " + Limits.THREAD_CALLS + " calls in one step");
            }
            thread(thread)
                    .calls
                    .push(new OpenCall(
                            call,
                            position,
                            thread(thread).calls.isEmpty(),
                            claim,
                            callbacks,
                            action -> step(thread, action),
                            () -> mayBeAccepted(thread, call.step())));
            thread(thread).lastEvent = position;
        } else if (event instanceof Event.Return returned) {
            returned(thread, returned.result());
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC) {
            callbacks.deallocBegan(enter.object());
            innermost(thread).tookEffect();
            step(thread, state -> state.deallocBegan(enter.object()));
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.INITIALIZE) {
            initializeBegan(thread, enter.object());
        } else if (event instanceof Event.Leave leave && leave.callback() == Callback.DEALLOC) {
            deallocEnded(thread, leave.object());
        } else if (event instanceof Event.Leave leave && leave.callback() == Callback.DESTRUCT) {
            innermost(thread).destructEnded();
        } else if (event instanceof Event.Sent sent) {
            if (sent.selector() == Selector.DESTRUCT || sent.selector() == Selector.DESTRUCT_SUBCLASS) {
                callbacks.destructed(sent);
            } else {
                innermost(thread).sent(sent);
            }
        } else if (event instanceof Event.Warned warned
                && linearizer != null
                && claim.level().includes(Level.OBJC4)) {
            // A race has no misuse, so no slot was overwritten, and no exact model runs that would notice.
            Rule rule = warned.warning() == Warning.OVERRELEASE ? Rule.COUNT_OVERRELEASE : Rule.WEAK_ERROR;
            throw new RuleBroken(rule, new Breach.NeedlessWarning(warned.warning()));
        } else if (event instanceof Event.Fork) {
            linearizer = new Linearizer();
            noteClassesOfThreads();
        } else if (event instanceof Event.Join) {
            thread(0).lastEvent = position;
            quiesce(false);
        } else if (event instanceof Event.Census census) {
            callbacks.census(census);
        } else if (event instanceof Event.End end) {
            ended(end);
        }
    }

    /** A setter messages its value before it stores the association, but its owner only afterwards. */
    private void initializeBegan(int thread, String object) {
        Step.Call call = innermost(thread).call;
        if (call.op() == Op.SET_ASSOCIATED
                && call.subject().equals(object)
                && !(call.policy().owns() && call.operand(2).equals(object))) {
            innermost(thread).tookEffect();
        }
    }

    /** Whether the thread's next call accepts the returned value. If the run ended before that call, it might have. */
    private boolean mayBeAccepted(int thread, Step.Call returning) {
        for (Event event : history.subList(position, history.size())) {
            if (event instanceof Event.Call next && next.thread() == thread) {
                return returning.isAcceptedBy(next.step());
            } else if (event instanceof Event.Join) {
                return false;
            }
        }
        return true;
    }

    private void deallocEnded(int thread, String object) {
        callbacks.deallocEnded(object);
        thread(thread).lastEvent = position;
        innermost(thread).deallocEnded(object);
    }

    private void returned(int thread, String result) {
        OpenCall call = thread(thread).calls.pop();
        call.returned(result);
        if (thread == 0 && thread(0).calls.isEmpty()) {
            quiesce(call.call.op() == Op.COLLECT);
        }
        thread(thread).lastEvent = position;
    }

    private void quiesce(boolean hasCollected) {
        callbacks.quiesce();
        if (hasCollected || !claim.has(Deviation.DEFERS_DEALLOCS)) {
            step(0, state -> state.counts().quiesce());
        }
    }

    private void ended(Event.End end) {
        tested.accept(Rule.RUN_NO_CRASH);
        tested.accept(Rule.RUN_NO_HANG);
        if (callbacks.anyDealloc()) {
            tested.accept(Rule.MEMORY_NO_USE_AFTER_FREE);
        }
        OpenCall call = thread(end.thread()).calls.peek();
        if (end.outcome() == Outcome.ABORTED && call != null && call.mayAbort()) {
            call.abortsBy().ifPresent(tested);
            return;
        }
        end.outcome().broken().ifPresent(rule -> {
            throw new RuleBroken(rule, new Breach.BadEnd(end));
        });
    }

    private void step(int thread, Consumer<ReferenceState> action) {
        if (linearizer == null) {
            action.accept(state);
        } else if (unordered && thread != 0) {
            // Strictly before the join, or what is checked there could be taken to come first.
            int join = history.indexOf(new Event.Join());
            linearizer.add(
                    thread,
                    new Atom(history.indexOf(new Event.Fork()), (join < 0 ? history.size() : join) - 1, action));
        } else {
            linearizer.add(thread, new Atom(thread(thread).lastEvent, position, action));
        }
    }

    /** A class change takes effect before its call returns. And in an unordered history, one thread's object can die on a thread that is listed before it. */
    private void noteClassesOfThreads() {
        for (Event event : history) {
            if (event instanceof Event.Call call && call.thread() != 0) {
                if (call.step().op() == Op.SET_CLASS) {
                    callbacks.classMayChange(call.step().subject());
                } else if (unordered && Footprint.of(call.step().op()).allocates()) {
                    callbacks.classSet(call.step().subject(), call.step().traits(), false);
                }
            }
        }
    }

    private OpenCall innermost(int thread) {
        OpenCall call = thread(thread).calls.peek();
        if (call == null) {
            throw new Undecided("the runtime called back with no call in progress on that thread");
        }
        return call;
    }

    private ThreadState thread(int thread) {
        while (threads.size() <= thread) {
            threads.add(new ThreadState());
        }
        return threads.get(thread);
    }
}
