package dev.arccheck.kit.internal.judge;

import dev.arccheck.spec.rule.Rule;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A shrunk failure's rule and kinds of operation. */
public record Signature(Rule rule, Set<String> kinds) implements Serializable {
    public static Signature of(Failure failure) {
        return new Signature(failure.rule(), failure.kinds());
    }

    /** Whether a failure could shrink to one of these. If not, it has some other cause. */
    public static boolean explain(List<Signature> known, Failure raw) {
        return explaining(known, raw).findAny().isPresent();
    }

    public static Stream<Signature> explaining(List<Signature> known, Failure raw) {
        Set<String> kinds = raw.kinds();
        return known.stream().filter(one -> one.rule == raw.rule() && kinds.containsAll(one.kinds));
    }
}
