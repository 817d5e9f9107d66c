package dev.arccheck.kit.internal.worker;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JVM of its own for a runtime on the JVM, since a thread that hangs cannot be stopped. It is started again after each loss. */
final class WorkerJvm implements Worker {
    private static final Duration TO_OPEN = Duration.ofMinutes(2);

    /** The worker's own watchdog reports a call that hangs. This is for a worker that has stopped altogether. */
    private static final Duration TO_ANSWER = Duration.ofMinutes(30);

    private static final List<String> FLAGS = List.of(
            "-XX:-UsePerfData",
            // Any thread may be the one that runs out, and a worker that has lost one would never answer.
            "-XX:+ExitOnOutOfMemoryError",
            // Lincheck attaches an agent to its own JVM.
            "-XX:+EnableDynamicAgentLoading",
            "-Djdk.attach.allowAttachSelf=true",
            // A worker has one core. Told so, Lincheck's threads park between turns instead of spinning, and the JVM
            // takes the serial collector unless JAVA_TOOL_OPTIONS names another.
            "-XX:ActiveProcessorCount=1",
            // A message that names the exception's origin is the same in every run.
            "-XX:-OmitStackTraceInFastThrow",
            // Standard output carries the replies.
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-XX:-PrintWarnings");

    private record Link(Process process, ObjectOutputStream out, ObjectInputStream in, Descriptor target) {}

    private final TargetSpec spec;
    private final boolean brief;
    private volatile @Nullable Process process;
    private volatile @Nullable WorkerOutput output;
    private @Nullable TempFolder scratch;
    private volatile boolean closed;
    private @Nullable Link link;

    WorkerJvm(TargetSpec spec, boolean brief) {
        this.spec = spec;
        this.brief = brief;
    }

    @Override
    public Descriptor target() {
        return link().target();
    }

    @Override
    public BatchResult run(BatchRequest request) {
        Link current = link();
        BatchResult result = (BatchResult) exchange(current.process(), current.out(), current.in(), request, TO_ANSWER);
        if (result.cutShort()) {
            stop();
        }
        return result;
    }

    private Link link() {
        Link current = link;
        if (current != null && current.process().isAlive()) {
            return current;
        }
        try {
            Process started = start();
            ObjectOutputStream out = new ObjectOutputStream(started.getOutputStream());
            ObjectInputStream in = new ObjectInputStream(started.getInputStream());
            current = new Link(started, out, in, (Descriptor) exchange(started, out, in, spec, TO_OPEN));
        } catch (IOException e) {
            String lastWords = stop();
            throw new ToolException("a worker JVM did not start: " + (lastWords.isEmpty() ? e : lastWords));
        }
        link = current;
        return current;
    }

    private synchronized Process start() throws IOException {
        if (closed) {
            throw ToolException.stopped();
        }
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(FLAGS);
        // A worker that is ended cannot remove its own temporary files.
        scratch = scratch == null ? TempFolder.create() : scratch;
        command.add("-Djava.io.tmpdir=" + scratch.folder());
        if (brief) {
            command.add("-XX:TieredStopAtLevel=1");
        }
        if (Runtime.version().feature() >= 24) {
            command.add("--sun-misc-unsafe-memory-access=allow");
        }
        String classPath = Stream.concat(spec.classPath().stream(), Stream.of(System.getProperty("java.class.path")))
                .collect(joining(File.pathSeparator));
        Collections.addAll(command, "-cp", classPath, WorkerMain.class.getName());
        Process started = new ProcessBuilder(command).start();
        output = new WorkerOutput(started.getErrorStream(), System.err);
        process = started;
        return started;
    }

    @SuppressWarnings("BanSerializableRead") // our own child is the only writer
    private Object exchange(
            Process child, ObjectOutputStream out, ObjectInputStream in, Object message, Duration limit) {
        CompletableFuture<Void> answered = new CompletableFuture<>();
        Future<?> unused = answered.orTimeout(limit.toSeconds(), TimeUnit.SECONDS)
                .whenComplete((nothing, late) -> {
                    if (late != null) {
                        child.destroyForcibly();
                    }
                });
        try {
            out.writeObject(message);
            out.reset();
            out.flush();
            Object reply = in.readObject();
            if (reply instanceof RuntimeException failure) {
                throw failure;
            }
            return reply;
        } catch (IOException | ClassNotFoundException e) {
            String lastWords = stop();
            if (lastWords.contains(OutOfMemoryError.class.getName())) {
                throw ToolException.outOfMemory(null);
            }
            String fate = answered.isCompletedExceptionally()
                    ? "gave no answer in " + limit.toMinutes() + " minutes"
                    : "ended unexpectedly, with status " + child.exitValue();
            throw message instanceof TargetSpec && !closed
                    ? new SetupException("the JVM that was opening the target " + fate)
                    : new ToolException("a worker JVM " + fate);
        } finally {
            answered.complete(null);
        }
    }

    @Override
    public void startAfresh() {
        stop();
    }

    /** Returns the last that the JVM printed. */
    private String stop() {
        Process current = process;
        if (current != null) {
            List<ProcessHandle> descendants = current.descendants().toList();
            // A worker that is asked to end closes its target, which may have files to remove.
            current.toHandle().destroy();
            if (current.onExit()
                    .completeOnTimeout(current, 2, TimeUnit.SECONDS)
                    .join()
                    .isAlive()) {
                current.destroyForcibly().onExit().join();
            }
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
        WorkerOutput printed = output;
        return printed == null ? "" : printed.finish();
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop();
        try {
            if (scratch != null) {
                scratch.close();
                scratch = null;
            }
        } catch (IOException e) {
            // A file left behind is no reason to lose the verdict.
        }
    }
}
