package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;

/** A given race, with stale reads and spurious failures. */
public record RelaxedReplay(Trace race) implements Batch {
    @Override
    public void run(BatchContext context) {
        context.relax(ValidTrace.of(race.withSchedule(null)), new StaleSearch(), StaleSearch.Budget.ALONE);
    }
}
