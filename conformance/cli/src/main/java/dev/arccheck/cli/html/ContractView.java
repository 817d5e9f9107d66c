package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.model.monitor.Holdings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Who holds each object by the contract, which no target shows. It is drawn apart from what the target did. */
record ContractView(List<Holders> holders, List<StepperView.PoolView> pools) {
    private static final int MOST_HOLDERS = 8;
    private static final int MOST_IN_POOL = 8;
    private static final int MOST_POOLS = 4;
    private static final Holdings.Held UNHELD = new Holdings.Held(Map.of(), 0);

    record Holders(String name, List<ObjectCard.Fact> facts) {}

    static ContractView of(List<String> objects, Holdings before, Holdings now) {
        return new ContractView(
                objects.stream()
                        .filter(now.objects()::containsKey)
                        .map(name -> {
                            Holdings.Held held = now.objects().getOrDefault(name, UNHELD);
                            return holders(name, before.objects().getOrDefault(name, held), held);
                        })
                        .toList(),
                now.pools().stream()
                        .skip(Math.max(0, now.pools().size() - MOST_POOLS))
                        .map(pool -> pool(pool, !before.pools().contains(pool)))
                        .toList());
    }

    boolean isEmpty() {
        return holders.isEmpty() && pools.isEmpty();
    }

    private static Holders holders(String name, Holdings.Held before, Holdings.Held now) {
        List<ObjectCard.Fact> facts = new ArrayList<>();
        Stream.concat(now.holders().keySet().stream(), before.holders().keySet().stream())
                .distinct()
                .limit(MOST_HOLDERS)
                .forEach(holder -> {
                    long old = before.holders().getOrDefault(holder, 0L);
                    long count = now.holders().getOrDefault(holder, 0L);
                    facts.add(new ObjectCard.Fact(
                            "held by " + holder, (old == count ? "" : old + " -> ") + count, old != count));
                });
        if (now.possible() > 0) {
            facts.add(new ObjectCard.Fact("may still be held by the runtime", Long.toString(now.possible()), false));
        }
        return new Holders(name, facts);
    }

    private static StepperView.PoolView pool(Holdings.Pool pool, boolean changed) {
        int below = Math.max(0, pool.entries().size() - MOST_IN_POOL);
        return new StepperView.PoolView(
                pool.name().isEmpty() ? "with no pool" : "pool " + pool.name(),
                (pool.entries().isEmpty() ? "empty, " : "") + "on thread " + pool.thread(),
                below == 0 ? "" : Text.number(below),
                pool.entries().stream()
                        .skip(below)
                        .map(entry -> new StepperView.Cell(entry, false))
                        .toList(),
                changed);
    }
}
