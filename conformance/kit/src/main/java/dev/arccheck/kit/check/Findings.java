package dev.arccheck.kit.check;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Signature;
import dev.arccheck.spec.Rule;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The distinct failures of a run. A shallow defect fails thousands of traces, so only a few are shrunk: for each
 * symptom, some that no earlier finding explains, and one that an earlier finding may.
 */
final class Findings {
    private static final int UNEXPLAINED_PER_SYMPTOM = 3;

    private final Map<String, Failure> byId = new LinkedHashMap<>();
    private final Map<String, Integer> shrinks = new HashMap<>();

    /** From the search alone, so that what was replayed before it does not change what it finds. */
    private final Set<Signature> searched = new LinkedHashSet<>();

    List<Signature> signatures() {
        return List.copyOf(searched);
    }

    /** Shrinks a failure of the search, if it is worth the cost. */
    Optional<Failure> shrinkIfWorthwhile(Failure raw, UnaryOperator<Failure> shrinker) {
        boolean explained = Signature.explain(signatures(), raw);
        boolean costly = raw.trace().isConcurrent() || raw.rule() == Rule.RUN_NO_HANG;
        int most = !explained ? UNEXPLAINED_PER_SYMPTOM : costly ? 0 : 1;
        if (shrinks.merge(raw.symptom() + explained, 1, Integer::sum) > most) {
            return Optional.empty();
        }
        Failure shrunk = shrinker.apply(raw);
        searched.add(Signature.of(shrunk));
        return Optional.of(shrunk);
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
