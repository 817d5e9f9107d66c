package dev.arccheck.kit.internal.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.model.validity.Ownership;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges traces on one target. Every history goes to the monitor, and above {@link Level#ARC} a sequential one must
 * also equal the exact model's. The earliest violation counts, and of two at one event the lower level's.
 */
public final class TraceChecker {
    private final Target target;
    private final Descriptor descriptor;
    private final Coverage coverage;

    public TraceChecker(Target target, Level level, Coverage coverage) {
        this.target = target;
        this.descriptor = target.descriptor().at(level);
        this.coverage = coverage;
    }

    /**
     * Runs a trace.
     *
     * @throws InvalidTraceException if it is not valid
     */
    public Verdict judge(Trace trace, Effort effort) {
        return judge(trace, effort, tried -> true);
    }

    /** The same, but a race is left undecided if {@code mayGoOn} says no to the number of schedules tried so far. */
    public Verdict judge(Trace trace, Effort effort, LongPredicate mayGoOn) {
        Optional<String> missing = Ownership.check(trace)
                .unmetBy(descriptor.level(), descriptor.capabilities())
                .or(() -> trace.scope().admits(descriptor.claim())
                        ? Optional.empty()
                        : Optional.of(trace.scope().toString()));
        if (missing.isPresent()) {
            coverage.add(Count.UNSUPPORTED, 1);
            return new Verdict.Unsupported(missing.get());
        }
        Program program = Program.of(trace, descriptor);
        // A race that is left undecided has put no rule to the test.
        Coverage tested = program.isConcurrent() ? new Coverage() : coverage;
        Hearing hearing = new Hearing(program, tested);
        Exploration exploration = Exploration.of(0);
        try {
            exploration = target.run(program, effort, events -> hearing.accepts(events) && hearing.goesOn(mayGoOn));
        } catch (Undecided gap) {
            hearing.undecided = gap.getMessage();
        }
        if (program.isConcurrent()) {
            coverage.add(Count.INTERLEAVINGS, hearing.histories);
        }
        if (hearing.violation == null && hearing.undecided != null) {
            if (program.isConcurrent()) {
                coverage.undecidedRace(hearing.undecided);
            } else {
                coverage.add(Count.UNDECIDED, 1);
            }
            return new Verdict.Inconclusive(hearing.undecided);
        }
        if (program.isConcurrent()) {
            coverage.add(tested);
            coverage.add(Count.SCENARIOS, 1);
        }
        if (hearing.violation != null) {
            coverage.add(Count.FAILED, 1);
            return new Failure(
                            trace.withSchedule(exploration.schedule()), hearing.violation, hearing.history, exploration)
                    .abridged();
        }
        if (!program.isConcurrent()) {
            coverage.add(Count.TRACES, 1);
            coverage.add(Count.STEPS, hearing.stepsTaken());
        }
        return new Verdict.Passed();
    }

    /** The verdict on a history that was cut short from outside, by a hang or an exit of the whole process. */
    public Verdict judgeCutShort(Trace trace, List<Event> history) {
        Hearing hearing = new Hearing(Program.of(trace, descriptor), coverage);
        boolean unused = hearing.accepts(history);
        return hearing.violation != null
                ? new Failure(trace, hearing.violation, history, Exploration.of(1)).abridged()
                : new Verdict.Inconclusive(String.valueOf(hearing.undecided));
    }

    /** Hears the histories of one program. */
    private final class Hearing {
        private final Program program;
        private final Coverage tested;

        /** Many schedules give the same history. */
        private final Set<List<Event>> accepted = new HashSet<>();

        List<Event> history = List.of();

        @Nullable
        Violation violation;

        @Nullable
        String undecided;

        long histories;

        Hearing(Program program, Coverage tested) {
            this.program = program;
            this.tested = tested;
        }

        boolean accepts(List<Event> events) {
            histories++;
            if (program.isConcurrent() && !accepted.add(events)) {
                return true;
            }
            history = events;
            violation = null;
            Claim claim = descriptor.claim();
            observe(() -> Monitor.check(events, claim, tested::tested));
            if (claim.level().includes(Level.OBJC4) && !program.isConcurrent()) {
                observe(() -> Equivalence.check(program, events, requireNonNull(claim.profile()), tested));
            }
            observe(() -> Expectations.check(events, tested));
            if (violation != null) {
                accepted.remove(events);
            } else if (undecided == null
                    && (events.isEmpty() || !(events.get(events.size() - 1) instanceof Event.End))) {
                undecided = "the run stopped early, for no reason that its history shows";
            }
            return violation == null;
        }

        boolean goesOn(LongPredicate mayGoOn) {
            if (program.isConcurrent() && !mayGoOn.test(histories)) {
                undecided = requireNonNullElse(undecided, Verdict.Inconclusive.OUT_OF_TIME.reason());
                return false;
            }
            return true;
        }

        private void observe(Supplier<Optional<Violation>> check) {
            try {
                check.get()
                        .filter(found -> violation == null || found.position() < violation.position())
                        .ifPresent(found -> violation = found);
            } catch (Undecided e) {
                undecided = e.getMessage();
            }
        }

        /** The top-level calls that ran, less the halves that bulk releases were split into. */
        long stepsTaken() {
            long steps = 0;
            int depth = 0;
            Step.Call previous = null;
            for (Event event : history) {
                if (event instanceof Event.Call call && depth++ == 0) {
                    Step.Call step = call.step();
                    boolean secondHalf = previous != null
                            && step.op() == Op.RELEASE
                            && previous.op() == Op.RELEASE
                            && step.operands().equals(previous.operands());
                    steps += secondHalf || step.line() == Step.CLEAN_UP ? 0 : 1;
                    previous = step;
                } else if (event instanceof Event.Return) {
                    depth--;
                }
            }
            return steps;
        }
    }
}
