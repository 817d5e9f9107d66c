package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.history.Access;
import dev.arccheck.spec.trace.Words;

/**
 * An access, at its time in the run.
 *
 * @param published up to when its thread's accesses are released by it, through its own order or a fence
 */
record TimedAccess(int thread, int time, Location location, Action action, Order order, int published, String where) {
    Access described() {
        return new Access(thread, Words.of(order) + " " + Words.of(action), where);
    }
}
