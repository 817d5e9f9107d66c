package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.kit.worker.Harvest;
import dev.arccheck.kit.worker.Order;
import dev.arccheck.kit.worker.Worker;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Workers that take orders in parallel. Each starts its JVM when it is first needed. */
final class Crew implements AutoCloseable {
    private final List<Worker> workers;
    private final Deque<Worker> idle;
    private final ExecutorService threads;
    private final int capacity;

    /** An untimed run takes at most four cores, and its default engines share a crew, so that it starts few JVMs. */
    static Map<Engine, Crew> forEachEngine(TargetSpec spec, boolean timed) {
        int cores = Runtime.getRuntime().availableProcessors();
        Crew common = new Crew(spec, timed ? cores : Math.min(cores, 4), !timed, 1);
        // Lincheck's instrumentation takes seconds to put on and off, and runs slower under the optimizing compiler.
        Crew races = timed ? new Crew(spec, cores, true, 1) : common;
        // A jcstress test keeps two cores busy, and no deadline stops it.
        Crew stress = new Crew(spec, timed ? Math.max(1, cores / 2) : 1, true, 0);
        return Map.of(
                Engine.SEQUENTIAL, common, Engine.EXHAUSTIVE, common, Engine.CONCURRENT, races, Engine.STRESS, stress);
    }

    private Crew(TargetSpec spec, int size, boolean brief, int queued) {
        capacity = size + queued;
        workers = Stream.generate(() -> new Worker(spec, brief)).limit(size).toList();
        idle = new ConcurrentLinkedDeque<>(workers);
        threads = Executors.newFixedThreadPool(size);
    }

    /** How many orders to have under way. With one queued, no worker idles while the oldest is awaited. */
    int capacity() {
        return capacity;
    }

    CompletableFuture<Harvest> submit(Order order) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Worker worker = idle.removeFirst();
                    try {
                        return worker.run(order);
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
