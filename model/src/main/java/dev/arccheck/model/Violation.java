package dev.arccheck.model;

import dev.arccheck.spec.rule.Rule;
import java.io.Serializable;

/**
 * A broken rule.
 *
 * @param position the index in the history of the event that broke it
 */
public record Violation(Rule rule, int position, String expected, String actual) implements Serializable {}
