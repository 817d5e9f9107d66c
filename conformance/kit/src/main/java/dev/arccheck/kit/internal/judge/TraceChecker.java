package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** Runs traces on one target, has each history judged, and counts what was covered. */
public final class TraceChecker {
    private final Target target;
    private final Descriptor descriptor;
    private final Coverage coverage;
    private final boolean locates;

    public TraceChecker(Target target, Level level, Coverage coverage) {
        this(target, level, coverage, false);
    }

    /** With {@code locates}, each run is slower, and a failure says where in the runtime's code it went wrong. */
    public TraceChecker(Target target, Level level, Coverage coverage, boolean locates) {
        this.locates = locates;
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
        return judge(ValidTrace.of(trace), effort, tried -> true);
    }

    /** The same, but a race is left undecided if {@code mayGoOn} says no to the number of schedules tried so far. */
    public Verdict judge(ValidTrace valid, Effort effort, LongPredicate mayGoOn) {
        Trace trace = valid.trace();
        Optional<String> missing = descriptor.lacks(valid);
        if (missing.isPresent()) {
            coverage.add(Count.UNSUPPORTED, 1);
            return new Verdict.Unsupported(missing.get());
        }
        Program program = Program.of(valid, descriptor);
        return program.isConcurrent() ? race(trace, program, effort, mayGoOn) : sequential(trace, program);
    }

    /**
     * Samples a race that the target can run. A history that cannot be judged is only one sample fewer.
     *
     * @param isNew whether the race is yet to be counted
     */
    public Samples sample(ValidTrace valid, Sampling sampling, boolean isNew) {
        Run run = new Run(Program.of(valid, descriptor), new Coverage());
        Verdict verdict = run.verdict(valid.trace(), sampling, tried -> true);
        coverage.add(run.reach);
        if (run.reach.slow()) {
            coverage.add(Count.UNSUPPORTED, 1);
            return new Samples(new Verdict.Unsupported(Capability.LONG_THREADS.toString()), List.of());
        }
        coverage.add(Count.SAMPLES, run.histories);
        coverage.add(Count.UNDECIDED_SAMPLES, run.judge.undecidedHistories());
        boolean isDecided = count(
                run, run.gap.orElse(verdict instanceof Verdict.Inconclusive ? new Verdict.Passed() : verdict), isNew);
        coverage.add(Count.SAMPLED, isDecided && isNew ? 1 : 0);
        return new Samples(verdict, run.reach.places());
    }

    /** Searches a race that the target can run for failures that take a stale read, a spurious failure or a missing order. */
    public Verdict relax(ValidTrace valid, StaleSearch search, StaleSearch.Budget budget) {
        Program program = Program.of(valid, descriptor);

        StaleSearch.Outcome outcome = search.search(budget, (schedule, sampling) -> {
            Run run = new Run(schedule == null ? program : program.withSchedule(schedule), new Coverage());
            Verdict one = run.verdict(valid.trace(), sampling, tried -> true);
            coverage.add(run.reach);
            if (run.gap.isEmpty()) {
                coverage.add(run.tested);
                coverage.add(Count.RELAXED_SCHEDULES, schedule == null ? 0 : 1);
            }
            return new StaleSearch.Outcome(one, run.histories > 0 && run.gap.isEmpty(), run.reach.alternatives());
        });
        if (outcome.hasRun()) {
            coverage.add(Count.RELAXED_RACES, 1);
        } else if (outcome.verdict() instanceof Verdict.Inconclusive inconclusive) {
            coverage.undecidedOrders(inconclusive.reason());
        }
        coverage.add(Count.FAILED, outcome.verdict() instanceof Failure ? 1 : 0);
        return outcome.verdict();
    }

    private Verdict sequential(Trace trace, Program program) {
        Run run = new Run(program, coverage);
        Verdict verdict = run.verdict(trace, Depth.QUICK, tried -> true);
        if (verdict instanceof Verdict.Inconclusive inconclusive) {
            coverage.undecidedTrace(inconclusive.reason());
        } else if (verdict instanceof Failure) {
            coverage.add(Count.FAILED, 1);
        } else {
            coverage.add(Count.TRACES, 1);
            coverage.add(Count.STEPS, stepsTaken(run.last));
        }
        return verdict;
    }

    /** The top-level calls that ran, less the halves that bulk releases were split into. */
    private static long stepsTaken(History history) {
        long steps = 0;
        Step.Call previous = null;
        for (int position = 0; position < history.size(); position++) {
            if (history.get(position) instanceof Event.Call call && history.isTopLevel(position)) {
                Step.Call step = call.step();
                boolean secondHalf = previous != null
                        && step.op() == Op.RELEASE
                        && previous.op() == Op.RELEASE
                        && step.operands().equals(previous.operands());
                steps += secondHalf || step.op() == Op.COLLECT || step.line() == Step.CLEAN_UP ? 0 : 1;
                previous = step;
            }
        }
        return steps;
    }

    private Verdict race(Trace trace, Program program, Effort effort, LongPredicate mayGoOn) {
        Run run = new Run(program, new Coverage());
        Verdict verdict = run.verdict(trace, effort, mayGoOn);
        if (run.histories == 0 && !(verdict instanceof Verdict.Inconclusive)) {
            return new Verdict.Unsupported(Capability.LONG_THREADS.toString());
        }
        if (count(run, verdict, true)) {
            coverage.add(run.reach);
        }
        return verdict;
    }

    /** Counts a race, and returns whether it was decided. One that was not has put no rule to the test. */
    private boolean count(Run run, Verdict verdict, boolean isNew) {
        coverage.add(Count.INTERLEAVINGS, run.histories);
        if (verdict instanceof Verdict.Inconclusive inconclusive) {
            coverage.undecidedRace(inconclusive.reason());
            return false;
        }
        coverage.add(run.tested);
        coverage.add(Count.SCENARIOS, isNew ? 1 : 0);
        coverage.add(Count.FAILED, verdict instanceof Failure ? 1 : 0);
        return true;
    }

    /** The verdict on a history that was cut short from outside, by a hang or an exit of the whole process. */
    public Verdict judgeCutShort(Trace trace, List<Event> history, CallStack stack) {
        Judge judge = new Judge(Program.of(trace, descriptor), descriptor.claim(), coverage);
        return judge.judge(history)
                .<Verdict>map(violation -> new Failure(
                                trace,
                                violation,
                                history,
                                Exploration.of(1)
                                        .withStacks(Evidence.of(List.of(stack), history, violation.position())))
                        .abridged())
                .orElseGet(() -> new Verdict.Inconclusive(judge.undecided().orElse("the run was cut short")));
    }

    /** A history as a key. Its hash leaves out each call's operands, which would take longer than the schedule's own calls. */
    private record Key(List<Event> events) {
        @Override
        public int hashCode() {
            int hash = 0;
            for (Event event : events) {
                hash = 31 * hash
                        + event.thread()
                        + (event instanceof Event.Return returned
                                ? returned.result().hashCode()
                                : event.getClass().hashCode());
            }
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && events.equals(key.events);
        }
    }

    /** The histories of one program, up to the first that breaks a rule. */
    private final class Run {
        private final Program program;
        private final Judge judge;

        /** Many schedules give the same history. */
        private final Set<Key> judged = new HashSet<>();

        private History last = History.of(List.of());
        private Optional<Violation> violation = Optional.empty();
        private boolean stopped;
        long histories;
        final Coverage tested;
        Reach reach = Reach.UNKNOWN;

        /** Why the target could not try or see all that was planned, if it could not. */
        Optional<Verdict> gap = Optional.empty();

        Run(Program program, Coverage tested) {
            this.program = program;
            this.tested = tested;
            judge = new Judge(program, descriptor.claim(), tested);
        }

        Verdict verdict(Trace trace, Effort effort, LongPredicate mayGoOn) {
            Exploration exploration;
            try {
                Predicate<List<Event>> acceptable = history -> accepts(history, mayGoOn);
                exploration =
                        locates ? target.locate(program, effort, acceptable) : target.run(program, effort, acceptable);
                if (locates
                        && violation.isPresent()
                        && target.passesAtOtherAddresses(
                                Program.of(trace.withSchedule(exploration.schedule()), descriptor), this::isRight)) {
                    exploration = exploration.dependingOnAddresses();
                }
            } catch (Undecided undecided) {
                gap = Optional.of(new Verdict.Inconclusive(String.valueOf(undecided.getMessage())));
                return gap.get();
            }
            reach = exploration.reach();
            if (violation.isPresent()) {
                return new Failure(
                                trace.withSchedule(exploration.schedule()),
                                violation.get(),
                                last,
                                exploration
                                        .with(Reach.UNKNOWN)
                                        .withStacks(Evidence.of(
                                                exploration.stacks(),
                                                last,
                                                violation.get().position())))
                        .abridged();
            }

            return judge.undecided()
                    .<Verdict>map(Verdict.Inconclusive::new)
                    .orElse(stopped ? Verdict.Inconclusive.OUT_OF_TIME : new Verdict.Passed());
        }

        private boolean isRight(List<Event> history) {
            Judge fresh = new Judge(program, descriptor.claim(), new Coverage());
            return fresh.judge(history).isEmpty() && fresh.undecided().isEmpty();
        }

        private boolean accepts(List<Event> history, LongPredicate mayGoOn) {
            histories++;
            // A target gives the same list again for a run that it knows to have brought nothing new.
            @SuppressWarnings("ReferenceEquality")
            boolean isRepeated = history == last && violation.isEmpty();
            if (!isRepeated && (!program.isConcurrent() || judged.add(new Key(history)))) {
                last = History.of(history);
                violation = judge.judge(last);
                if (histories == 1) {
                    last.invocations().forEach(call -> coverage.called(call.step()));
                }
            } else {
                violation = Optional.empty();
            }
            if (violation.isPresent()) {
                // The target may go on, if it finds that its scheduler caused this history.
                judged.remove(new Key(history));
                return false;
            }

            stopped = !mayGoOn.test(histories);
            return !stopped;
        }
    }
}
