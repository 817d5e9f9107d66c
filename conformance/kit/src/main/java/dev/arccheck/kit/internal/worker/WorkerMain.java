package dev.arccheck.kit.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.DeepStack;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.Watchdog;
import dev.arccheck.spec.history.Outcome;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The other end of a {@link WorkerJvm}. It reads a {@link TargetSpec} and then requests, and answers each with a result or an exception. */
public final class WorkerMain {
    private final ObjectOutputStream out;
    private final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();
    private volatile @Nullable Target target;
    private volatile @Nullable BatchRun session;

    private WorkerMain(ObjectOutputStream out) {
        this.out = out;
    }

    @SuppressWarnings("BanSerializableRead") // the parent process is the only writer
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        // Standard output is the parent's channel, so whatever the target prints goes to standard error.
        WorkerMain worker = new WorkerMain(
                new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))));
        worker.out.flush();
        InputStream channel = System.in;
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        worker.start();
        try (ObjectInputStream in = new ObjectInputStream(channel)) {
            while (true) {
                worker.inbox.add(in.readObject());
            }
        } catch (EOFException parentIsGone) {
            worker.quit();
        }
    }

    private void start() {
        Thread runner = DeepStack.daemon(this::serve);
        runner.start();
        Watchdog watchdog = new Watchdog(runner);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (watchdog.isExiting()) {
                cutShort(Outcome.CRASHED, "the runtime called System.exit", runner);
            }
            quit();
        }));
        Future<?> unused = Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(
                        () -> {
                            BatchRun current = session;
                            if (current != null && watchdog.isStuck(progress().orElse(null), current::hangTimeout)) {
                                cutShort(Outcome.HUNG, "stuck" + watchdog.whereabouts(), runner);
                            }
                        },
                        0,
                        Watchdog.TICK.toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    private void serve() {
        while (true) {
            try {
                Object message = inbox.take();
                send(message instanceof TargetSpec spec ? open(spec) : carryOut((BatchRequest) message));
            } catch (Throwable e) {
                send(ToolException.describing(e));
            }
        }
    }

    private Descriptor open(TargetSpec spec) {
        Target opened = spec.open();
        target = opened;
        return opened.descriptor();
    }

    private BatchResult carryOut(BatchRequest request) {
        BatchRun current = new BatchRun(requireNonNull(target), request);
        session = current;
        return current.run();
    }

    private Optional<Progress> progress() {
        return Optional.ofNullable(target).flatMap(Target::progress);
    }

    private void cutShort(Outcome outcome, String detail, Thread runner) {
        try {
            progress()
                    .ifPresent(progress ->
                            send(requireNonNull(session).cutShort(progress, outcome, detail, runner.getStackTrace())));
        } finally {
            quit();
        }
    }

    private synchronized void send(Object reply) {
        try {
            out.writeObject(reply);
            out.reset();
            out.flush();
        } catch (IOException parentIsGone) {
            quit();
        }
    }

    private void quit() {
        try {
            Optional.ofNullable(target).ifPresent(Target::close);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
