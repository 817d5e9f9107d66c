package dev.arccheck.kit.internal.execute.jvm;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.StackLog;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.explorer.CannotFollow;
import dev.arccheck.kit.internal.execute.explorer.Copies;
import dev.arccheck.kit.internal.execute.lincheck.Agent;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.DeferredDeallocs;
import dev.arccheck.spec.runtime.Inspection;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs programs on runtimes in this JVM. */
public final class JvmTarget implements Target {
    private final RuntimeProvider provider;
    private final Descriptor descriptor;
    private final OwnThreads ownThreads = new OwnThreads();
    private final JvmRaces races;
    private final Copies copies;

    /** While code is being recorded, the copy that sequential programs run on.  */
    private @Nullable RuntimeProvider recording;

    private boolean cannotRecord;

    private volatile @Nullable Progress current;

    private record Run(Interpreter interpreter, List<Event> history) implements Progress {
        @Override
        public long progressCount() {
            return interpreter.progressCount();
        }

        @Override
        public List<Event> historySoFar() {
            return new ArrayList<>(history);
        }
    }

    /** A target whose provider is made from its class, so that the explorer can make another from its own copy of that. */
    public JvmTarget(RuntimeProvider provider) {
        this(provider, loader -> copyOf(provider, loader));
    }

    /**
     * Asks the provider what it claims and what its runtimes can do.
     *
     * @param opener makes the same provider from the classes of another loader
     * @throws SetupException if it cannot make a runtime, or its claim needs a capability that it lacks
     */
    public JvmTarget(RuntimeProvider provider, Function<ClassLoader, RuntimeProvider> opener) {
        this.provider = provider;
        copies = new Copies(provider.getClass().getClassLoader(), opener);
        races = new JvmRaces(provider, copies, ownThreads, progress -> current = progress);
        try {
            descriptor = new Descriptor(
                    provider.name(),
                    provider.claim(),
                    ownThreads.watch(() -> Interpreter.capabilities(provider::create)));
        } catch (RuntimeException | LinkageError e) {
            throw new SetupException(provider.getClass().getName() + " could not make a runtime: " + e);
        }
        if (descriptor.claim().has(Deviation.DEFERS_DEALLOCS) != descriptor.has(Capability.COLLECT)) {
            throw new SetupException(descriptor.name() + " must both claim " + Deviation.DEFERS_DEALLOCS.name()
                    + " and implement " + DeferredDeallocs.class.getName() + ", or do neither");
        }
        if (descriptor.level() == Level.LAYOUT && !descriptor.has(Capability.INSPECTION)) {
            throw new SetupException(descriptor.name() + " claims the layout level, so its runtime must implement "
                    + Inspection.class.getName());
        }
    }

    private static RuntimeProvider copyOf(RuntimeProvider provider, ClassLoader loader) {
        try {
            RuntimeProvider copy = loader.loadClass(provider.getClass().getName())
                    .asSubclass(RuntimeProvider.class)
                    .getConstructor()
                    .newInstance();
            Profile profile = provider.claim().profile();
            return profile == null || copy.claim().equals(provider.claim()) ? copy : copy.as(profile);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("its provider has no public constructor without parameters", e);
        }
    }

    @Override
    public void close() {
        races.close();
    }

    public RuntimeProvider provider() {
        return provider;
    }

    @Override
    public Descriptor descriptor() {
        return descriptor;
    }

    @Override
    public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        if (program.isConcurrent()) {
            return races.explore(program, effort, false, acceptable);
        }
        Agent.idle();
        RuntimeProvider copy = recording;
        // A failure counts only on the runtime's own classes. If a copy does not do as they do, it is of no more use.
        if (copy == null || !acceptable.test(ownThreads.watch(() -> history(copy, program, null)))) {
            if (acceptable.test(ownThreads.watch(() -> history(provider, program, null))) && copy != null) {
                recording = null;
                cannotRecord = true;
            }
        }
        return Exploration.of(1);
    }

    @Override
    public Optional<CodeRecorder> recorder() {
        if (recording == null && !cannotRecord) {
            copyAfresh();
        }
        return cannotRecord
                ? Optional.empty()
                : Optional.of(new CodeRecorder() {
                    @Override
                    public Hits take() {
                        return copies.take();
                    }

                    @Override
                    public void startAfresh() {
                        copyAfresh();
                    }

                    @Override
                    public long count() {
                        return copies.count();
                    }
                });
    }

    private void copyAfresh() {
        try {
            recording = copies.recording();
        } catch (CannotFollow unknown) {
            recording = null;
            cannotRecord = true;
        }
    }

    @Override
    public Exploration locate(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        if (program.isConcurrent()) {
            return races.explore(program, effort, true, acceptable);
        }
        StackLog log = new StackLog();
        boolean unused = acceptable.test(ownThreads.watch(() -> history(provider, program, log)));
        if (log.stacks().stream().anyMatch(stack -> stack.role() == CallStack.Role.WAITS)) {
            races.whoLocked(program).forEach(log::add);
        }
        return Exploration.of(1).withStacks(log.stacks());
    }

    private List<Event> history(RuntimeProvider runtimes, Program program, @Nullable StackLog log) {
        List<Event> history = new ArrayList<>();
        Interpreter interpreter = new Interpreter(
                program,
                runtimes::create,
                log == null
                        ? history::add
                        : event -> {
                            log.observe(event);
                            history.add(event);
                        });
        current = new Run(interpreter, history);
        try {
            interpreter.before();
            interpreter.after();
        } catch (RuntimeException | Error thrown) {
            interpreter.ended(thrown);
            if (log != null) {
                interpreter.failedAt().ifPresent(log::add);
            }
        } finally {
            current = null;
        }
        return history;
    }

    @Override
    public Optional<Progress> progress() {
        return Optional.ofNullable(current);
    }
}
