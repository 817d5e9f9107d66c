package dev.arccheck.model;

import dev.arccheck.spec.rule.Rule;
import java.io.Serializable;

/**
 * A broken rule.
 *
 * @param position the index in the history of the event that broke it
 */
public record Violation(Rule rule, int position, Breach breach) implements Serializable {
    public String expected() {
        return breach.expected();
    }

    public String actual() {
        return breach.actual();
    }
}
