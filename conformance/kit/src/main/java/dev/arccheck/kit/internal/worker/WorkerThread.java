package dev.arccheck.kit.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.DeepStack;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A thread of this JVM, for a runtime in another process. That process can be stopped, so no further JVM is needed, and all
 * such workers share the code that the JIT has compiled.
 */
final class WorkerThread implements Worker {
    private final TargetSpec spec;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(DeepStack::daemon);
    private volatile @Nullable Target target;
    private CompletableFuture<?> answer = new CompletableFuture<>();

    WorkerThread(TargetSpec spec) {
        this.spec = spec;
    }

    @Override
    public Descriptor target() {
        return ask(Target::descriptor);
    }

    @Override
    public BatchResult run(BatchRequest request) {
        return ask(opened -> new BatchRun(opened, request).run());
    }

    @Override
    public void startAfresh() {
        ask(opened -> {
            opened.startAfresh();
            return opened;
        });
    }

    private <T> T ask(Function<Target, T> question) {
        try {
            return submit(question).join();
        } catch (CompletionException e) {
            throw ToolException.describing(requireNonNull(e.getCause()));
        }
    }

    private synchronized <T> CompletableFuture<T> submit(Function<Target, T> question) {
        if (thread.isShutdown()) {
            throw ToolException.stopped();
        }
        CompletableFuture<T> next = CompletableFuture.supplyAsync(() -> question.apply(opened()), thread);
        answer = next;
        return next;
    }

    private Target opened() {
        Target opened = target;
        if (opened == null) {
            opened = spec.open();
            target = opened;
        }
        return opened;
    }

    @Override
    public synchronized void close() {
        if (!thread.isShutdown()) {
            answer.completeExceptionally(ToolException.stopped());
            closeTarget();
            // The thread may be opening the target just now, or starting its process again.
            thread.execute(this::closeTarget);
            thread.shutdown();
        }
    }

    private void closeTarget() {
        Optional.ofNullable(target).ifPresent(Target::close);
    }
}
