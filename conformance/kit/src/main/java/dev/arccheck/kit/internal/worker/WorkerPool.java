package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.TargetSpec;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Workers that take requests in parallel. Each opens its target when it is first needed. */
public final class WorkerPool implements AutoCloseable {
    /**
     * So many batches wait behind those that are running, so that the search goes on while a failure is shrunk. After a hang
     * in a JVM runtime they are run again, so there it is fewer.
     */
    private static final int QUEUED = 48;

    private static final int QUEUED_IN_PROCESS = 6;

    private final List<Worker> workers;
    private final Deque<Worker> idle;
    private final ExecutorService threads;
    private final int capacity;

    /** An untimed run takes at most four cores, and its default engines share a pool, so that it starts few JVMs. */
    public static Map<Engine, WorkerPool> forEachEngine(TargetSpec spec, boolean timed) {
        boolean inProcess = spec.isInProcess();
        int cores = Runtime.getRuntime().availableProcessors();
        int queued = inProcess ? QUEUED_IN_PROCESS : QUEUED;

        WorkerPool common = new WorkerPool(spec, timed ? cores : Math.min(cores, 4), !timed, timed ? 1 : queued);
        // Lincheck's instrumentation takes seconds to put on and off, and runs slower under the optimizing compiler.
        WorkerPool races = timed && inProcess ? new WorkerPool(spec, cores, true, 1) : common;
        // A jcstress test keeps two cores busy, and no deadline stops it.
        WorkerPool stress = new WorkerPool(spec, timed ? Math.max(1, cores / 2) : 1, true, 0);
        return Map.of(
                Engine.SEQUENTIAL, common, Engine.EXHAUSTIVE, common, Engine.CONCURRENT, races, Engine.STRESS, stress);
    }

    private WorkerPool(TargetSpec spec, int size, boolean brief, int queued) {
        capacity = size + queued;
        workers = Stream.generate(() -> Worker.of(spec, brief)).limit(size).toList();
        idle = new ConcurrentLinkedDeque<>(workers);
        threads = Executors.newFixedThreadPool(size);
    }

    /** How many requests to have under way. With some queued, no worker idles while the oldest is awaited. */
    public int capacity() {
        return capacity;
    }

    public CompletableFuture<BatchResult> submit(BatchRequest request) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Worker worker = idle.removeFirst();
                    try {
                        return worker.run(request);
                    } finally {
                        // The warmest worker goes first.
                        idle.addFirst(worker);
                    }
                },
                threads);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        workers.forEach(Worker::close);
    }
}
