package dev.arccheck.kit.internal.execute;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Bindings.Named;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Blocks;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Inspection;
import dev.arccheck.spec.runtime.ThreadHooks;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.runtime.WeakReferences;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plays one program on one fresh runtime, as the program that the runtime calls back into.
 *
 * <p>Call {@link #before}, then {@link #thread} for each thread, then {@link #after}. Whatever the runtime throws comes
 * out of these, and {@link #ended} turns it into the last event. Threads may really run at once, and then
 * nothing here orders their calls.
 */
public final class Interpreter {
    private final Program program;
    private final Recorder recorder;
    private final Bindings names;
    private final ArcRuntime runtime;
    private final TraceClasses classes;
    private final EntryPoints entryPoints;
    private final @Nullable Snapshots snapshots;

    /** The same, for a race. A snapshot is no atomic step, so it can be taken only when no thread is running. */
    private final @Nullable Snapshots atJoin;

    private @Nullable Throwable endedBy;
    private int endedOn;

    public Interpreter(Program program, Function<Host, ArcRuntime> factory, Consumer<Event> sink) {
        this.program = program;
        recorder = new Recorder(sink);
        names = new Bindings(program.isConcurrent());
        Host host = new Callbacks();
        runtime = factory.apply(host);
        classes = new TraceClasses(runtime, recorder, names);
        EntryPoints calls = new EntryPoints(runtime, recorder, names, classes, host);
        entryPoints = calls;
        Snapshots inspector = program.inspected()
                ? new Snapshots((Inspection) runtime, recorder, names, () -> calls.context(0))
                : null;
        snapshots = program.isConcurrent() ? null : inspector;
        atJoin = program.isConcurrent() ? inspector : null;
    }

    /** What the factory's runtimes can do. */
    public static Set<Capability> capabilities(Function<Host, ArcRuntime> factory) {
        Program empty = Program.bare(List.of(), false);
        return Capability.of(
                requireNonNull(new Interpreter(empty, factory, event -> {}).runtime, "create returned null"));
    }

    public void before() {
        recorder.become(0);
        run(0, program.before(), true);
        if (program.isConcurrent()) {
            program.threads().forEach(entryPoints::allocateVariables);
            entryPoints.allocateVariables(program.before());
            recorder.emit(new Event.Fork());
        }
    }

    /** Runs one thread of the {@code parallel} block, counting from 1. */
    public void thread(int thread) {
        thread(thread, Runnable::run);
    }

    /** The same. {@code unscheduled} runs the runtime's hooks for a thread's start and end. */
    public void thread(int thread, Consumer<Runnable> unscheduled) {
        recorder.become(thread);
        List<Step> steps = program.threads().get(thread - 1);
        if (!(runtime instanceof ThreadHooks hooks)) {
            run(thread, steps, true);
            return;
        }
        unscheduled.accept(hooks::threadStarted);
        // A thread's end may run deallocs that were put off, so it belongs to the last collect.
        if (!steps.isEmpty() && steps.get(steps.size() - 1) instanceof Call last && last.op() == Op.COLLECT) {
            run(thread, steps.subList(0, steps.size() - 1), true);
            recorder.called(thread, last);
            String result = entryPoints.invoke(thread, last, false);
            unscheduled.accept(hooks::threadEnded);
            recorder.returned(thread, result);
        } else {
            run(thread, steps, true);
            unscheduled.accept(hooks::threadEnded);
        }
    }

    public void after() {
        recorder.become(0);
        if (program.isConcurrent()) {
            recorder.emit(new Event.Join());
        }
        if (atJoin != null) {
            atJoin.inUse();
        }
        run(0, program.after(), true);
        if (snapshots != null) {
            snapshots.everything();
        }
        cleanUp();
        if (runtime instanceof HeapAccounting heap) {
            recorder.emit(new Event.Census(heap.liveObjects(), heap.staleEntries()));
        }
        recorder.emit(Event.End.COMPLETED);
    }

    /**
     * Ends the history with what the current thread's call threw.
     *
     * @throws ToolException if it came from the kit or the JVM, and not the runtime
     * @throws SetupException if it says that the class path is wrong
     */
    public void ended(Throwable thrown) {
        if (thrown instanceof RunAbandoned) {
            // No End: the judge must find the reason earlier in the history, or give up.
            return;
        }
        recorder.emit(Blame.end(recorder.thread(), thrown));
        endedBy = thrown;
        endedOn = recorder.thread();
    }

    /** Where the runtime threw, if that is how the history ended. */
    public Optional<CallStack> failedAt() {
        return Optional.ofNullable(endedBy)
                .map(thrown -> StackLog.of(
                        thrown instanceof Fault fault && fault.kind() == Fault.Kind.DEADLOCK
                                ? CallStack.Role.WAITS
                                : CallStack.Role.FAILED,
                        endedOn,
                        thrown.getStackTrace()));
    }

    /** Takes a snapshot of everything in use, if the program is inspected. The sink may ask for one. */
    public void inspect() {
        if (snapshots != null) {
            snapshots.inUse();
        }
    }

    /** See {@link Progress#progressCount}. */
    public long progressCount() {
        return recorder.progressCount();
    }

    private void run(int thread, List<Step> steps, boolean topLevel) {
        String result = Words.NOTHING;
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) instanceof Call call && call.op() == Op.RELEASE_LOADED) {
                if (names.objects.containsKey(result)) {
                    call(thread, call.releasing(result), false, topLevel);
                }
            } else if (steps.get(i) instanceof Call call) {
                result = call(thread, call, i + 1 < steps.size() && call.isAcceptedBy(steps.get(i + 1)), topLevel);
            } else if (steps.get(i) instanceof Step.Hook hook) {
                names.object(hook.object()).hooks.put(hook.callback(), hook.body());
            }
        }
    }

    private String call(int thread, Call call, boolean callerAccepts, boolean topLevel) {
        Named referent = snapshots == null ? null : snapshots.referentBefore(call);
        recorder.called(thread, call);
        String result = entryPoints.invoke(thread, call, callerAccepts);
        names.account(thread, call, result);
        if (program.movesEndSource() && Footprint.of(call.op()).moves()) {
            names.initializedSlots.remove(call.operand(1));
        }
        recorder.returned(thread, result);
        if (snapshots != null) {
            snapshots.after(call, referent, topLevel);
        }
        return result;
    }

    private void cleanUp() {
        names.objects.values().forEach(object -> object.hooks.clear());
        Set<String> toDestroy = new HashSet<>();
        program.cleanUp().stream()
                .filter(call -> call.op() == Op.DESTROY_WEAK)
                .forEach(call -> toDestroy.add(call.subject()));
        names.initializedSlots.retainAll(toDestroy);
        // Slots that are not registered go out of scope first, so that a runtime which still lists one touches freed
        // memory.
        names.slots.forEach((name, slot) -> {
            if (!names.initializedSlots.contains(name)) {
                ((WeakReferences) runtime).freeSlot(slot);
            }
        });
        for (Call call : program.cleanUp()) {
            if (call.op() == Op.RELEASE) {
                releaseHeld(call);
            } else if (isDue(call)) {
                call(0, call, false, true);
            }
        }
    }

    private void releaseHeld(Call release) {
        long held = isDue(release) ? names.object(release.subject()).held() : 0;
        // A count this large has pinned, or the clean-up's preset would have brought it down.
        if (held > 1 && held <= Limits.CALLS) {
            call(0, release.times(held - 1), false, true);
        }
        if (held > 0 && isDue(release)) {
            call(0, release, false, true);
        }
    }

    private boolean isDue(Call call) {
        if (call.operands().isEmpty()) {
            return true;
        }
        Named object = names.objects.get(call.subject());
        return switch (call.op().operand(0)) {
            case SLOT -> names.initializedSlots.contains(call.subject());
            case POOL -> names.isOpen(call.subject());
            case VARIABLE, STRUCT -> true;
            case NEW_OBJECT, OBJECT, VALUE, KEY, POLICY, IVAR, COUNT, TRAITS -> object != null && !object.begunDealloc;
        };
    }

    private final class Callbacks implements Host {
        @Override
        public void dealloc(long address) {
            if (names.discards(address)) {
                return;
            }
            Named object = names.at(address);
            if (object == null || object.begunDealloc) {
                recorder.emit(new Event.Enter(recorder.thread(), Callback.DEALLOC, names.name(address)));
                throw new RunAbandoned("dealloc of what is not a live object");
            }
            object.begunDealloc = true;
            if (snapshots != null) {
                snapshots.died(object);
            }
            callback(Callback.DEALLOC, object);
        }

        @Override
        public void initialize(long cls) {
            classes.instanceOf(cls).ifPresent(name -> callback(Callback.INITIALIZE, names.object(name)));
        }

        private void callback(Callback callback, Named object) {
            int thread = recorder.thread();
            List<Step> body = object.hooks.remove(callback);
            recorder.noteProgress();
            recorder.emit(new Event.Enter(thread, callback, object.name));
            run(thread, body == null ? List.of() : body, false);
            recorder.emit(new Event.Leave(thread, callback, object.name));
        }

        @Override
        public void destruct(long object, long cls) {
            Selector destructor = classes.destructorOf(cls);
            recorder.sent(destructor, names.name(object));
            Named named = names.at(object);
            if (destructor == Selector.DESTRUCT && named != null && named.hooks.containsKey(Callback.DESTRUCT)) {
                callback(Callback.DESTRUCT, named);
            }
        }

        @Override
        public void moved(long from, long to) {
            if (recorder.thread() != 0 && names.isRival(from, to)) {
                return;
            }
            recorder.emit(new Event.Placed(recorder.thread(), to));
            recorder.emit(new Event.Sent(recorder.thread(), Selector.MOVE_TO_HEAP, names.moved(from, to), 1));
        }

        /** As an immutable object copies itself, or as a block does. */
        @Override
        public long copy(long object) {
            Named named = names.at(object);
            if (named != null && named.isBlock()) {
                return ((Blocks) runtime).blockCopy(object);
            }
            recorder.sent(Selector.COPY, names.name(object));
            return runtime.retain(object);
        }

        @Override
        public void warn(Warning warning) {
            recorder.emit(new Event.Warned(recorder.thread(), warning));
        }
    }
}
