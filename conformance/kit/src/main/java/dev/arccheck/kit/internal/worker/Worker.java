package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.TargetSpec;

/** Runs batches on a target of its own, which it opens on first use. It takes one request at a time. */
public sealed interface Worker extends AutoCloseable permits WorkerJvm, WorkerThread {
    /**
     * Starts nothing yet.
     *
     * @param brief whether a JVM that it starts will run for seconds, too few to repay the optimizing compiler
     */
    static Worker of(TargetSpec spec, boolean brief) {
        return spec.isInProcess() ? new WorkerJvm(spec, brief) : new WorkerThread(spec);
    }

    /**
     * What the target says about itself.
     *
     * @throws SetupException if it cannot be opened
     */
    Descriptor target();

    BatchResult run(BatchRequest request);

    /** Has the next request run in a new process, where nothing that an earlier one did can matter. */
    void startAfresh();

    /** It may be called from any thread, and ends a request in progress. */
    @Override
    void close();
}
