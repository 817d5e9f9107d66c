package dev.arccheck.model.monitor;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;

/** Thrown where a rule breaks, by code that does not know its place in the history. */
final class RuleBroken extends RuntimeException {
    private final Rule rule;
    private final Breach breach;

    RuleBroken(Rule rule, Breach breach) {
        super(null, null, false, false);
        this.rule = rule;
        this.breach = breach;
    }

    Violation at(int position) {
        return new Violation(rule, position, breach);
    }
}
