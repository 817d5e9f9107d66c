package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The batches that have been sent to workers, in the order in which their results are taken.
 *
 * <p>Two results make the batches after them a waste. After a hang each would lose a worker to the same hang, and after
 * the failure that ends a run they would only slow its shrinking. So those batches are called off. Whether they had
 * finished or not they are sent again, if the run goes on, so that its result does not depend on timing.
 */
final class BatchQueue {

    record Sent(Work work, BatchRequest request, CompletableFuture<BatchResult> result) {

        private boolean callsOffTheRest(BatchResult given) {
            return given.cutShort() || (request.failFast() && !given.failures().isEmpty());
        }
    }

    private final Function<Work, Sent> send;
    private final Consumer<Sent> take;
    private final Runnable replaceWorkers;
    private final Deque<Sent> queue = new ArrayDeque<>();

    /** Completes when a batch in the queue calls off those after it. */
    private CompletableFuture<Void> calledOff = new CompletableFuture<>();

    /** A worker reports each piece of code only once, so {@code replaceWorkers} is run whenever results are dropped. */
    BatchQueue(Function<Work, Sent> send, Consumer<Sent> take, Runnable replaceWorkers) {
        this.replaceWorkers = replaceWorkers;
        this.send = send;
        this.take = take;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // these actions cannot fail
    void add(Work work) {
        Sent sent = send.apply(work);
        CompletableFuture<Void> next = new CompletableFuture<>();
        calledOff.thenRun(() -> {
            sent.result().cancel(false);
            next.complete(null);
        });
        sent.result().thenAccept(result -> {
            if (sent.callsOffTheRest(result)) {
                next.complete(null);
            }
        });
        calledOff = next;
        queue.add(sent);
    }

    int size() {
        return queue.size();
    }

    Work first() {
        return queue.element().work();
    }

    /** Waits for the oldest batch, and has its result taken. */
    void takeFirst() {
        Sent first = queue.remove();
        boolean callsOff = first.result()
                .handle((result, trouble) -> result != null && first.callsOffTheRest(result))
                .join();
        if (callsOff && !queue.isEmpty()) {
            replaceWorkers.run();
        }
        take.accept(first);
        if (callsOff) {
            List<Work> again = queue.stream().map(Sent::work).toList();
            queue.clear();
            calledOff = new CompletableFuture<>();
            again.forEach(this::add);
        }
    }
}
