package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.history.Event;

/**
 * A missing order.
 *
 * @param position how many events of the history came before it showed
 */
public record Finding(int position, Event event) {}
