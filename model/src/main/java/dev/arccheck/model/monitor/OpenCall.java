package dev.arccheck.model.monitor;

import static dev.arccheck.spec.trace.Words.NIL;
import static java.util.Objects.requireNonNullElse;

import dev.arccheck.model.Breach;
import dev.arccheck.model.monitor.Counts.Ref;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Primitives;
import dev.arccheck.spec.trace.Primitives.Literal;
import dev.arccheck.spec.trace.Primitives.Question;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call in progress. It turns each primitive of its contract into atomic steps on the {@link ReferenceState}. */
final class OpenCall implements Primitives {
    final Step.Call call;
    private final int thread;
    private final int id;
    private final boolean isOutermost;
    private final Claim claim;
    private final Callbacks callbacks;
    private final Consumer<Consumer<ReferenceState>> steps;
    private final BooleanSupplier mayBeAccepted;
    private final List<Event.Sent> sent = new ArrayList<>(0);
    private final List<Event.Sent> mustSend = new ArrayList<>(0);
    private boolean expanded;
    private boolean mayAbort;

    /** The rule by which objc4 aborts in this call, if it does. */
    private @Nullable Rule abortsBy;

    private @Nullable String result;
    private @Nullable String draining;

    /**
     * Notes a call.
     *
     * @param id the position of its event in the history
     * @param isOutermost whether it is in no callback
     * @param steps takes each atomic step
     * @param mayBeAccepted whether the thread's next call may accept this one's value
     */
    OpenCall(
            Event.Call event,
            int id,
            boolean isOutermost,
            Claim claim,
            Callbacks callbacks,
            Consumer<Consumer<ReferenceState>> steps,
            BooleanSupplier mayBeAccepted) {
        this.call = event.step();
        this.thread = event.thread();
        this.id = id;
        this.isOutermost = isOutermost;
        this.claim = claim;
        this.callbacks = callbacks;
        this.steps = steps;
        this.mayBeAccepted = mayBeAccepted;
    }

    /** The call has been seen to have an effect, such as a dealloc. Until then a +initialize may still come first. */
    void tookEffect() {
        if (!call.op().answer().showsState()) {
            expand();
        }
    }

    /** Takes the steps that other threads could have seen of a call that never returned. They judge nothing. */
    void expand() {
        if (!expanded) {
            expanded = true;
            call.expand(this);
        }
    }

    void sent(Event.Sent message) {
        sent.add(message);
    }

    private void checkMessages() {
        for (Event.Sent due : mustSend) {
            long times = sent.stream()
                    .filter(one ->
                            one.selector() == due.selector() && one.object().equals(due.object()))
                    .mapToLong(Event.Sent::times)
                    .sum();
            Rule rule = switch (due.selector()) {
                case MOVE_TO_HEAP -> Rule.BLOCK_COPY;
                case COPY -> call.op() == Op.SET_ASSOCIATED ? Rule.ASSOC_COPY : Rule.PROPERTY_COPY;
                default -> Rule.CLASS_CUSTOM_RR;
            };
            callbacks.require(rule, times >= due.times(), new Breach.MissingMessage(due, times));
        }
        for (Event.Sent one : sent) {
            if (one.selector() == Selector.MOVE_TO_HEAP && !mayMoveInAnyCall(one.object())) {
                callbacks.require(Rule.BLOCK_COPY, mustSend.remove(one), new Breach.NeedlessMove(one.object()));
            }
        }
    }

    /** Threads may race to move a variable. If two copies of it are kept, or none, its count or what is captured shows that. */
    private boolean mayMoveInAnyCall(String name) {
        return thread != 0 && callbacks.isVariable(name);
    }

    /** The object's dealloc method is over. What the object owns goes, in any order, before this call returns. */
    void deallocEnded(String object) {
        steps.accept(state -> {
            state.clear(id, object, Cell.Kind.ASSOCIATION);
            state.clear(id, object, Cell.Kind.IVAR);
            if (draining != null) {
                state.drain(thread, draining);
            }
        });
    }

    /** The steps inside a destructor are over. A pop goes on to release what they added. */
    void destructEnded() {
        String pool = draining;
        if (pool != null) {
            steps.accept(state -> state.drain(thread, pool));
        }
    }

    void returned(String answer) {
        result = call.op().answers() ? answer : null;
        expand();
        if (abortsBy != null && claim.level().includes(Level.OBJC4)) {
            throw new RuleBroken(abortsBy, new Breach.MissingAbort(answer));
        }
        checkMessages();
        if (call.op() == Op.GET_STRUCT) {
            callbacks.require(Rule.PROPERTY_STRUCT, !answer.contains("/"), new Breach.TornStruct(answer));
        }
        steps.accept(state -> {
            if (call.op().answer() == Answer.ARGUMENT) {
                state.expect(Rule.CALL_RETURNS_ARGUMENT, call.subject(), answer);
            }
            if (draining != null) {
                state.popped(thread, draining);
            }
            state.returned(id);
        });
    }

    /** Whether the runtime has declared that it aborts in this call, as things stand. */
    boolean mayAbort() {
        expand();
        return mayAbort;
    }

    /** The rule that an abort in this call keeps, if the claim has that rule. */
    Optional<Rule> abortsBy() {
        return Optional.ofNullable(abortsBy).filter(rule -> claim.level().includes(rule.level()));
    }

    private boolean has(String object, Trait trait) {
        return callbacks.traits(object).contains(trait);
    }

    @Override
    public void allocate(String object, Set<Trait> traits, @Nullable String neighbour) {
        callbacks.classSet(object, traits, false);
        steps.accept(state -> state.counts().allocate(object));
    }

    @Override
    public void makeImmortal(String object) {}

    @Override
    public void changeClass(String object, Set<Trait> traits) {
        callbacks.classSet(object, traits, thread != 0);
    }

    @Override
    public void ask(String object, Question question) {
        String answer = result;
        // While another call is in progress, a runtime may hold a reference of its own.
        boolean isExact = claim.level().includes(Level.OBJC4) || (isOutermost && thread == 0);
        if (answer != null) {
            steps.accept(
                    switch (question) {
                        case COUNT -> state -> state.counted(object, answer, isExact, isOutermost && thread == 0);
                        case IS_DEALLOCATING ->
                            state -> state.expect(
                                    Rule.COUNT_TRY_RETAIN,
                                    String.valueOf(state.counts().isDead(object)),
                                    answer);
                        case REFUSES_RELEASE -> state -> state.expect(Rule.DEAD_RELEASE, "true", answer);
                        case HAS_DIED -> state -> {};
                    });
        }
    }

    @Override
    public void send(Selector selector, String value, long times) {
        if (callbacks.awaits(selector, value)) {
            mustSend.add(new Event.Sent(thread, selector, value, times));
        }
    }

    @Override
    public void acquire(String value, long times) {
        steps.accept(state -> state.counts().gain(value, times));
    }

    @Override
    public void tryAcquire(String object, long times) {
        String answer = result;
        steps.accept(
                answer == null
                        ? state -> mayGain(state, object, times)
                        : state -> {
                            state.expect(
                                    Rule.COUNT_TRY_RETAIN,
                                    String.valueOf(!state.counts().isDead(object)),
                                    answer);
                            state.counts().gain(object, times);
                        });
    }

    @Override
    public void acquireIfLive(String object) {
        String answer = result;
        steps.accept(
                answer == null ? state -> mayGain(state, object, 1) : state -> state.acquireIfLive(object, answer));
    }

    private static void mayGain(ReferenceState state, String value, long times) {
        state.counts().mayGain(new Ref(value, times, Rule.LIFE_NOT_LATE));
    }

    @Override
    public void release(String value, long times) {
        steps.accept(state -> state.counts().drop(value, times));
    }

    @Override
    public void presetCount(String object, long count) {
        steps.accept(state -> {
            state.counts().gain(object, count - state.counts().certain(object));
            if (count > Limits.COUNT / 2) {
                // From here the count can pin, and then the object never dies.
                mayGain(state, object, 1);
            }
        });
    }

    @Override
    public void push(String pool) {
        steps.accept(state -> state.pools(thread).push(pool));
    }

    @Override
    public void pop(String pool) {
        draining = pool;
        steps.accept(state -> state.drain(thread, pool));
    }

    @Override
    public void autorelease(String value, long times) {
        steps.accept(state -> state.autorelease(thread, value, times, false));
    }

    @Override
    public void handOff(String value, boolean retains) {
        if (retains && thread != 0 && mayBeAccepted.getAsBoolean()) {
            // A hand-off may leave the retain to the accepting call, and another thread can see the count between.
            steps.accept(state -> state.mayHandOff(thread, value));
            return;
        }
        acquire(value, retains ? 1 : 0);
        steps.accept(state -> state.autorelease(thread, value, 1, true));
    }

    @Override
    public void accept(String value, boolean keeps) {
        acquire(value, keeps ? 1 : 0);
        steps.accept(state -> state.accept(thread, value));
    }

    @Override
    public void open(Cell slot) {}

    @Override
    public void close(Cell slot) {
        steps.accept(state -> state.weak().remove(slot));
    }

    @Override
    public void storeWeak(Cell cell, String value, boolean abortable) {
        String answer = claim.has(Deviation.SILENT_WEAK_STORES) ? null : result;
        boolean refused = has(value, Trait.REFUSES_WEAK);
        if (abortable && (refused || callbacks.hasBegunDealloc(value))) {
            abortsBy = Rule.WEAK_REFUSAL;
            mayAbort = claim.has(Deviation.ABORTS_ON_DYING_STORE);
        }
        steps.accept(state -> state.storeWeak(cell, value, refused, answer));
    }

    @Override
    public String loadWeak(Cell cell, long times) {
        String answer = result;
        steps.accept(
                answer == null
                        ? state -> mayGain(state, state.referent(cell), times)
                        : state -> state.loadWeak(cell, times, value -> has(value, Trait.REFUSES_LOAD), answer));
        return requireNonNullElse(answer, NIL);
    }

    @Override
    public void copyWeak(Cell destination, Cell source, boolean moves) {
        steps.accept(state -> {
            state.copyWeak(id, destination, source);
            if (moves) {
                state.movedFrom(source, claim.level().includes(Level.OBJC4));
            }
        });
    }

    /** Only the exact model says what a slot's bits are. */
    @Override
    public void peek(Cell slot) {}

    /** This is always a misuse, from which on the monitor judges nothing. */
    @Override
    public void overwrite(Cell slot, String value) {}

    @Override
    public void swap(Cell cell, String value, Policy policy) {
        if (cell.kind() == Cell.Kind.ASSOCIATION && has(cell.owner(), Trait.FORBIDS_ASSOCIATIONS)) {
            abortsBy = Rule.ASSOC_FORBIDDEN;
            mayAbort = true;
        }
        if (policy.copies()) {
            send(Selector.COPY, value, 1);
            moveToHeap(value);
        }
        if (policy.owns()) {
            acquire(value, 1);
        }
        steps.accept(state -> state.swap(id, cell, new ReferenceState.Held(value, policy)));
    }

    @Override
    public void read(Cell cell) {
        String answer = result;
        if (answer != null) {
            steps.accept(state -> state.read(cell, call.op().resultRule(), answer));
        }
    }

    @Override
    public void get(Cell cell, boolean atomic) {
        String answer = result;
        if (cell.kind() == Cell.Kind.ASSOCIATION && claim.has(Deviation.NO_ATOMIC_POLICIES)) {
            read(cell);
        } else if (answer == null) {
            steps.accept(state -> mayGet(state, cell));
        } else if (cell.kind() == Cell.Kind.ASSOCIATION) {
            steps.accept(state -> state.get(thread, cell, answer));
        } else {
            steps.accept(state -> state.getProperty(thread, cell, atomic, answer));
        }
    }

    private static void mayGet(ReferenceState state, Cell cell) {
        mayGain(state, state.held(cell).policy().owns() ? state.held(cell).value() : NIL, 1);
    }

    @Override
    public void removeAssociations(String owner) {
        steps.accept(state -> state.clear(id, owner, Cell.Kind.ASSOCIATION));
    }

    @Override
    public void makeLiteral(String name, Literal kind, String captured) {
        if (kind != Literal.GLOBAL_BLOCK) {
            callbacks.madeOnStack(name, captured, kind == Literal.BYREF);
        }
        if (kind == Literal.BYREF) {
            allocate(name, Set.of(), null);
        }
    }

    @Override
    public void copyBlock(String block) {
        moveToHeap(block);
        acquire(block, 1);
    }

    private void moveToHeap(String name) {
        callbacks.leaveStack(name).ifPresent(captured -> {
            if (!mayMoveInAnyCall(name)) {
                mustSend.add(new Event.Sent(thread, Selector.MOVE_TO_HEAP, name, 1));
            }
            if (!callbacks.isMortal(name)) {
                callbacks.classSet(name, Set.of(), false);
                steps.accept(state -> state.counts().place(name));
                moveToHeap(captured);
                swap(Cell.capture(name), captured, Policy.RETAIN_NONATOMIC);
            }
        });
    }

    @Override
    public void readCapture(String block) {
        read(Cell.capture(block));
    }
}
