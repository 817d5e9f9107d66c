package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Primitives;
import java.util.Optional;

/**
 * Judges a history in which a load was stale. Only the scheduler knows that one thread's call ended before another's began,
 * so that cannot bind the runtime.
 */
final class StaleHistories {
    private StaleHistories() {}

    /**
     * Any order of the threads' calls will do. And no contract says that calls on different cells are in one order for all
     * threads: two may each write one and then miss the other's write. So with two reads, only a bad end counts.
     */
    static Optional<Violation> check(History history, Claim claim) {
        if (history.invocations().stream()
                        .filter(call -> call.thread() != 0 && reads(call.step().op()))
                        .count()
                <= 1) {
            return Monitor.checkUnordered(history, claim);
        }
        int last = history.size() - 1;
        return history.get(last) instanceof Event.End end && end.outcome() != Outcome.ABORTED
                ? end.outcome().broken().map(rule -> new Violation(rule, last, new Breach.BadEnd(end)))
                : Optional.empty();
    }

    private static boolean reads(Op op) {
        Optional<Footprint.Write> write = Footprint.of(op).write();
        return write.isPresent()
                ? write.get().value().equals(Primitives.LOADED)
                : op.answer().showsState();
    }
}
