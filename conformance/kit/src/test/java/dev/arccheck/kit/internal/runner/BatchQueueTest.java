package dev.arccheck.kit.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.generate.Sizes;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import dev.arccheck.spec.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchQueueTest {

    private final List<BatchQueue.Sent> sent = new ArrayList<>();
    private final List<BatchQueue.Sent> taken = new ArrayList<>();
    private final AtomicInteger replacements = new AtomicInteger();
    private final BatchQueue queue = new BatchQueue(this::send, taken::add, replacements::incrementAndGet);

    private BatchQueue.Sent send(Work work) {
        sent.add(new BatchQueue.Sent(
                work, BatchRequest.alone(work.batch(), Level.ARC, Duration.ZERO), new CompletableFuture<>()));
        return sent.get(sent.size() - 1);
    }

    private void add(int batches) {
        IntStream.range(0, batches)
                .forEach(i -> queue.add(new Work(Engine.SEQUENTIAL, new Sizes(4, sent.size()), true)));
    }

    private void finish(int index, boolean hangs) {
        sent.get(index)
                .result()
                .complete(new BatchResult(new Coverage(), List.of(), List.of(), List.of(), null, hangs, null));
    }

    @Test
    void aHangCallsOffOnlyTheBatchesAfterItAndAtOnce() {
        add(3);
        finish(1, true);
        add(1);

        assertThat(sent).map(one -> one.result().isCancelled()).containsExactly(false, false, true, true);
    }

    @Test
    void theyAreSentAgainToNewWorkersEvenIfTheyHadFinished() {
        add(3);
        finish(1, false);
        finish(0, true);
        queue.takeFirst();
        finish(3, false);
        finish(4, false);
        queue.takeFirst();
        queue.takeFirst();

        assertThat(replacements).hasValue(1);
        assertThat(taken).containsExactly(sent.get(0), sent.get(3), sent.get(4));
        assertThat(taken)
                .map(BatchQueue.Sent::work)
                .isEqualTo(
                        sent.subList(0, 3).stream().map(BatchQueue.Sent::work).toList());
    }
}
