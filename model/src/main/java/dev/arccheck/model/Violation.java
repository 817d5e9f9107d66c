package dev.arccheck.model;

import dev.arccheck.spec.rule.Rule;
import java.io.Serializable;

/**
 * A broken rule.
 *
 * @param position the index in the history of the event that broke it
 * @param mayHideAnother whether the events before it had too many orders to search, and so may break a rule too
 */
public record Violation(Rule rule, int position, Breach breach, boolean mayHideAnother) implements Serializable {

    public Violation(Rule rule, int position, Breach breach) {
        this(rule, position, breach, false);
    }

    public Violation perhapsHidingAnother() {
        return new Violation(rule, position, breach, true);
    }

    public String expected() {
        return breach.expected();
    }

    public String actual() {
        return breach.actual();
    }
}
