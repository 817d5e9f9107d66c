package dev.arccheck.kit.internal.generate;

import java.io.Serializable;

/** A share of the work, as a rule a second or so, which is sent to a worker JVM. The same batch always gives the same traces. */
public interface Batch extends Serializable {
    void run(BatchContext context);
}
