package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Trace;
import java.util.List;

/** Given races, with stale reads and spurious failures. */
public record RelaxedReplay(List<Trace> races, StaleSearch.Budget budget) implements Batch {
    @Override
    public void run(BatchContext context) {
        races.stream()
                .map(race -> ValidTrace.of(race.withSchedule(null)))
                .filter(race -> context.target().lacks(race).isEmpty())
                .forEach(race -> context.relax(race, new StaleSearch(), budget));
    }
}
