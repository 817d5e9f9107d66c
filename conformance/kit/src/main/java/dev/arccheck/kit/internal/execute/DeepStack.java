package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.trace.Limits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Threads with room for {@link Limits#CASCADE} deallocs inside one another, to run them or to check a trace that has them. */
public final class DeepStack {
    public static final long BYTES = 32L << 20;

    private DeepStack() {}

    /** Such a thread, not yet started, which does not keep the JVM from ending. */
    public static Thread daemon(Runnable task) {
        Thread thread = new Thread(null, task, "arccheck", BYTES);
        thread.setDaemon(true);
        return thread;
    }

    /** Runs the code on such a thread, and waits for it. */
    public static <T> T call(Supplier<T> code) {
        try {
            return CompletableFuture.supplyAsync(code, task -> daemon(task).start())
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}
