package dev.arccheck.kit.check;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.spec.Rule;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The distinct failures of a run. A shallow defect fails thousands of traces, so only a few of each symptom are shrunk. */
final class Findings {
    private static final int SHRINKS_PER_SYMPTOM = 2;

    private final Map<String, Failure> byId = new LinkedHashMap<>();
    private final Map<String, Integer> shrinks = new HashMap<>();

    /** Whether this failure is worth the cost of shrinking, which it is then taken to have had. */
    boolean admit(Failure raw) {
        boolean costly = raw.trace().isConcurrent() || raw.rule() == Rule.RUN_NO_HANG;
        return shrinks.merge(raw.symptom(), 1, Integer::sum) <= (costly ? 1 : SHRINKS_PER_SYMPTOM);
    }

    /** Returns whether the failure is new. */
    synchronized boolean add(Failure shrunk) {
        boolean fresh = !byId.containsKey(shrunk.id());
        byId.merge(
                shrunk.id(),
                shrunk,
                (old, other) -> other.trace().size() < old.trace().size() ? other : old);
        return fresh;
    }

    synchronized List<Failure> all() {
        return List.copyOf(byId.values());
    }
}
