package dev.arccheck.model.monitor;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;

/** Thrown where a rule breaks, by code that does not know its place in the history. */
final class RuleBroken extends RuntimeException {
    private final Rule rule;
    private final String expected;

    RuleBroken(Rule rule, String expected, String actual) {
        super(actual, null, false, false);
        this.rule = rule;
        this.expected = expected;
    }

    Violation at(int position) {
        return new Violation(rule, position, expected, requireNonNull(getMessage()));
    }
}
