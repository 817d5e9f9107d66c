package dev.arccheck.kit.check;

import dev.arccheck.kit.target.TargetSpec;
import dev.arccheck.kit.worker.Harvest;
import dev.arccheck.kit.worker.Order;
import dev.arccheck.kit.worker.Worker;
import java.util.Deque;
import java.util.List;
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

    Crew(TargetSpec spec, int size, boolean brief) {
        workers = Stream.generate(() -> new Worker(spec, brief)).limit(size).toList();
        idle = new ConcurrentLinkedDeque<>(workers);
        threads = Executors.newFixedThreadPool(size);
    }

    int size() {
        return workers.size();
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
