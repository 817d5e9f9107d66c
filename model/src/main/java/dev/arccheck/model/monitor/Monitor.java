package dev.arccheck.model.monitor;

import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Linearizer.Atom;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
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
    /** A call in progress. */
    private static final class Frame {
        final Step.Call call;
        final int id;
        boolean begun;
        boolean sentCopy;

        Frame(Step.Call call, int id) {
            this.call = call;
            this.id = id;
        }
    }

    private static final class Lane {
        final Deque<Frame> frames = new ArrayDeque<>();
        int lastEvent;
    }

    private final List<Event> history;
    private final Claim claim;
    private final List<Lane> lanes = new ArrayList<>();
    private final ReferenceState state;
    private final Callbacks callbacks;
    private final Effects effects;
    private final Consumer<Rule> tested;
    private @Nullable Linearizer linearizer;
    private int position;

    private Monitor(List<Event> history, Claim claim, Consumer<Rule> tested) {
        this.history = history;
        this.claim = claim;
        this.tested = tested;
        state = new ReferenceState(tested);
        callbacks = new Callbacks(tested);
        effects = new Effects(claim, callbacks::traits);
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

    private Optional<Violation> check() {
        try {
            observeUpTo(history.size());
        } catch (RuleBroken broken) {
            return earlierViolation().or(() -> Optional.of(broken.at(position)));
        } catch (Undecided undecided) {
            return Optional.of(earlierViolation().orElseThrow(() -> undecided));
        }
        if (linearizer != null) {
            tested.accept(Rule.RACE_LINEARIZABLE);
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

    /** The first violation among the steps that were collected before the current event. */
    private Optional<Violation> earlierViolation() {
        return linearizer == null
                ? Optional.empty()
                : violationInPrefix(position).map(this::earliest);
    }

    /** Given the violation of the events before the current one, bisects for the shortest prefix that has one. */
    private Violation earliest(Violation known) {
        Violation earliest = known;
        int passes = 0;
        int fails = position;
        while (fails - passes > 1) {
            int middle = (passes + fails) / 2;
            Optional<Violation> found = violationInPrefix(middle);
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
        try {
            return prefix.linearize();
        } catch (Undecided tooManyOrders) {
            // The caller knows of a later violation or doubt, and that still stands.
            return Optional.empty();
        }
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
        IntStream.range(0, lanes.size())
                .filter(thread -> !lane(thread).frames.isEmpty())
                .forEach(thread -> {
                    Step.Call call = innermost(thread).call;
                    begin(thread);
                    step(thread, state -> effects.endWithoutResult(state, call));
                });
        return steps.search(state);
    }

    private void observe(Event event) {
        int thread = event.thread();
        if (event instanceof Event.Call call) {
            lane(thread).frames.push(new Frame(call.step(), position));
            lane(thread).lastEvent = position;
        } else if (event instanceof Event.Return returned) {
            returned(thread, returned.result());
        } else if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC) {
            callbacks.deallocBegan(enter.object());
            begin(thread);
            step(thread, state -> state.deallocBegan(enter.object()));
        } else if (event instanceof Event.Enter enter) {
            initializeBegan(thread, enter.object());
        } else if (event instanceof Event.Leave leave && leave.callback() == Callback.DEALLOC) {
            deallocEnded(thread, leave.object());
        } else if (event instanceof Event.Sent sent) {
            switch (sent.selector()) {
                case COPY -> innermost(thread).sentCopy = true;
                case DESTRUCT, DESTRUCT_SUBCLASS -> callbacks.destructed(sent);
                default -> {}
            }
        } else if (event instanceof Event.Warned warned
                && linearizer != null
                && claim.level().includes(Level.OBJC4)) {
            // A race has no misuse, so no slot was overwritten, and no exact model runs that would notice.
            Rule rule = warned.warning() == Warning.OVERRELEASE ? Rule.COUNT_OVERRELEASE : Rule.WEAK_ERROR;
            throw new RuleBroken(rule, "no warning", Words.of(warned.warning()));
        } else if (event instanceof Event.Fork) {
            linearizer = new Linearizer();
        } else if (event instanceof Event.Join) {
            lane(0).lastEvent = position;
            quiesce();
        } else if (event instanceof Event.Census census) {
            callbacks.census(census);
        } else if (event instanceof Event.End end) {
            ended(end);
        }
    }

    /** A call takes effect no sooner than it must, since a +initialize may run first. */
    private void begin(int thread) {
        Frame frame = innermost(thread);
        if (!frame.begun) {
            frame.begun = true;
            Step.Call call = frame.call;
            if (call.op() == Op.SET_ASSOCIATED && call.policy().owns()) {
                step(thread, state -> state.counts().gain(call.operand(2), 1));
            }
            if (call.op() == Op.RETAIN_AUTORELEASE_RETURN_VALUE && thread != 0 && mayBeAccepted(thread, call)) {
                // A hand-off may leave the retain to the accepting call, and another thread can see the count between.
                step(thread, state -> state.pools(thread).mayAdd(state.counts(), call.subject()));
            } else {
                step(thread, state -> effects.begin(state, thread, frame.id, call));
            }
        }
    }

    /** A setter messages its value before it stores the association, but its owner only afterwards. */
    private void initializeBegan(int thread, String object) {
        Step.Call call = innermost(thread).call;
        if (call.op() == Op.SET_ASSOCIATED
                && call.subject().equals(object)
                && !(call.policy().owns() && call.operand(2).equals(object))) {
            begin(thread);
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
        Frame frame = innermost(thread);
        lane(thread).lastEvent = position;
        step(thread, state -> {
            state.tearDown(frame.id, object);
            if (frame.call.op() == Op.POP || frame.call.op() == Op.EXIT_THREAD) {
                state.pools(thread).resumePop(state.counts());
            }
        });
    }

    private void returned(int thread, String result) {
        begin(thread);
        Frame frame = lane(thread).frames.pop();
        Step.Call call = frame.call;
        switch (call.op()) {
            case ALLOC, ALLOC_BESIDE -> callbacks.classSet(call.subject(), call.traits(), false);
            case SET_CLASS -> callbacks.classSet(call.subject(), call.traits(), thread != 0);
            case SET_ASSOCIATED -> checkCopied(frame);
            default -> {}
        }
        step(thread, state -> {
            effects.end(state, thread, call, result);
            state.returned(frame.id);
        });
        if (thread == 0 && lane(0).frames.isEmpty()) {
            quiesce();
        }
        lane(thread).lastEvent = position;
    }

    private void checkCopied(Frame frame) {
        String value = frame.call.operand(2);
        if (frame.call.policy().copies() && callbacks.isMortal(value)) {
            tested.accept(Rule.ASSOC_COPY);
            if (!frame.sentCopy) {
                throw new RuleBroken(Rule.ASSOC_COPY, "copy is sent to " + value, "it was not");
            }
        }
    }

    private void quiesce() {
        callbacks.quiesce();
        step(0, state -> state.counts().quiesce());
    }

    private void ended(Event.End end) {
        tested.accept(Rule.RUN_NO_CRASH);
        tested.accept(Rule.RUN_NO_HANG);
        tested.accept(Rule.MEMORY_NO_USE_AFTER_FREE);
        Frame frame = lane(end.thread()).frames.peek();
        if (end.outcome() == Outcome.ABORTED
                && frame != null
                && effects.mayAbort(frame.call, callbacks::hasBegunDealloc)) {
            return;
        }
        end.outcome().broken().ifPresent(rule -> {
            throw new RuleBroken(rule, "the call returns", end.toString());
        });
    }

    private void step(int thread, Consumer<ReferenceState> action) {
        if (linearizer == null) {
            action.accept(state);
        } else {
            linearizer.add(thread, new Atom(lane(thread).lastEvent, position, action));
        }
    }

    private Frame innermost(int thread) {
        Frame frame = lane(thread).frames.peek();
        if (frame == null) {
            throw new Undecided("the runtime called back with no call in progress on that thread");
        }
        return frame;
    }

    private Lane lane(int thread) {
        while (lanes.size() <= thread) {
            lanes.add(new Lane());
        }
        return lanes.get(thread);
    }
}
