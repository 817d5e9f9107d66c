package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.RunAbandoned;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.model.exact.Environment;
import dev.arccheck.model.exact.ModelRuntime;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Fault;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plays a program on the exact model, and compares each event with the target's as it comes. */
final class Equivalence implements Environment {
    /** Unwinds the model once the comparison is over. */
    private static final class Over extends RuntimeException {
        Over() {
            super(null, null, false, false);
        }
    }

    private final List<Event> history;
    private final boolean inspected;
    private final Coverage coverage;
    private final Attribution attribution = new Attribution();
    private final TestedRules tested;
    private int position;
    private @Nullable Violation violation;

    private Equivalence(List<Event> history, boolean inspected, Coverage coverage) {
        this.inspected = inspected;
        this.history = history;
        this.coverage = coverage;
        tested = new TestedRules(attribution, coverage::tested);
    }

    /**
     * The first difference.
     *
     * @throws Undecided if the trace reaches a point where objc4's own behaviour is not defined
     */
    static Optional<Violation> check(Program program, List<Event> history, Profile profile, Coverage coverage) {
        Equivalence equivalence = new Equivalence(history, program.inspected(), coverage);
        Interpreter model =
                new Interpreter(program, host -> new ModelRuntime(profile, equivalence, host), equivalence::compare);
        try {
            try {
                model.before();
                model.after();
            } catch (Fault | RunAbandoned end) {
                model.ended(end);
            }
        } catch (Over over) {
            return Optional.ofNullable(equivalence.violation);
        }
        return Optional.empty();
    }

    private void compare(Event expected) {
        if (position == history.size()) {
            throw new Over();
        }
        Event actual = history.get(position);
        if (expected instanceof Event.Census && actual instanceof Event.End) {
            return; // The target does not account for its heap.
        }
        if (!agree(expected, actual)) {
            differs(attribution.difference(position, expected, actual));
        }
        tested.agreed(expected);
        attribution.agreed(expected);
        position++;
    }

    private boolean agree(Event expected, Event actual) {
        if (expected instanceof Event.End one && actual instanceof Event.End other) {
            return one.outcome() == other.outcome();
        } else if (expected instanceof Event.Census one
                && actual instanceof Event.Census other
                && one.staleEntries() > 0
                && !inspected) {
            // After a misuse objc4 itself leaves entries behind. Only a target that shows its layout counts them in the
            // model's units.
            return one.liveObjects() == other.liveObjects();
        }
        return expected.equals(actual);
    }

    private void differs(Violation found) {
        violation = found;
        throw new Over();
    }

    @Override
    public long nextAddress() {
        if (position < history.size() && history.get(position) instanceof Event.Placed placed) {
            attribution.placed(placed.address());
            return placed.address();
        }
        // The target did not get this far, so any address will do to reach the comparison that says so.
        return Long.MIN_VALUE;
    }

    @Override
    public long nextToDie() {
        for (Event event : history.subList(position, history.size())) {
            if (!(event instanceof Event.Sent || event instanceof Event.Warned)) {
                return event instanceof Event.Enter enter ? attribution.addressOf(enter.object()) : ArcRuntime.NIL;
            }
        }
        return ArcRuntime.NIL;
    }

    @Override
    public void crossed(Boundary boundary) {
        coverage.crossed(boundary);
        attribution.crossed(boundary);
    }
}
