package dev.arccheck.kit.internal.cause;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.io.Serializable;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A failure without its names, its numbers and the order of its steps. A run reports one shrunk failure of each.
 *
 * @param kinds see {@link Failure#kinds}
 * @param modifiers see {@link Failure#modifiers}
 */
public record Signature(Rule rule, Set<String> kinds, Set<String> modifiers) implements Serializable {
    public static Signature of(Failure failure) {
        return of(failure.rule(), failure.trace());
    }

    static Signature of(Rule rule, Trace trace) {
        return new Signature(rule, Failure.kinds(trace), Failure.modifiers(trace));
    }

    /** What a larger failure has of this one, under its own rule. */
    public Signature within(Signature larger) {
        return new Signature(larger.rule, common(kinds, larger.kinds), common(modifiers, larger.modifiers));
    }

    private static Set<String> common(Set<String> some, Set<String> others) {
        return some.stream().filter(others::contains).collect(Collectors.toCollection(TreeSet::new));
    }
}
