package dev.arccheck.kit.internal.generate;

import java.io.Serializable;

/** A share of the work, as a rule a second or so, which is sent to a worker JVM. The same batch always gives the same traces. */
public interface Batch extends Serializable {
    void run(BatchContext context);

    /** Whether all that it does is add other batches. Every shard of a run then runs it, and takes its share of those. */
    default boolean onlyPlans() {
        return false;
    }
}
