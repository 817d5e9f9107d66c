package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The histories of one trace on one target, up to the first that breaks a rule. */
record Runs(List<List<Event>> histories, Optional<Rule> broken, Exploration exploration) {
    static Runs of(Target target, String trace) {
        return of(target, trace, Depth.QUICK);
    }

    static Runs of(Target target, String trace, Effort effort) {
        List<List<Event>> histories = new ArrayList<>();
        Exploration exploration = target.run(
                program(target, trace),
                effort,
                history -> histories.add(history) && judge(target, history).isEmpty());
        return new Runs(histories, judge(target, histories.get(histories.size() - 1)), exploration);
    }

    /** The rules that so many generated traces break. */
    static Set<Rule> brokenByGeneration(Target target, int traces) {
        Set<Rule> broken = EnumSet.noneOf(Rule.class);
        Coverage coverage = new Coverage();
        TraceChecker judge = new TraceChecker(target, target.descriptor().level(), coverage);
        Generator.generate(target.descriptor(), 1, traces, trace -> {
            if (judge.judge(trace, Depth.QUICK) instanceof Failure failure) {
                broken.add(failure.rule());
            }
        });
        assertThat(coverage.of(Count.TRACES) + coverage.of(Count.FAILED))
                .as("traces judged, where the exact model leaves a few undecided")
                .isGreaterThanOrEqualTo(target.descriptor().level() == Level.ARC ? traces : traces * 9L / 10);
        return broken;
    }

    static Program program(Target target, String text) {
        Trace trace = TraceParser.parse(text);
        ValidTrace.of(trace);
        return Program.of(trace, target.descriptor());
    }

    static Optional<Rule> judge(Target target, List<Event> history) {
        return Monitor.check(history, target.descriptor().claim(), rule -> {}).map(Violation::rule);
    }

    List<Event> last() {
        return histories.get(histories.size() - 1);
    }

    Event.End end() {
        return (Event.End) last().get(last().size() - 1);
    }

    /** The first failure among so many generated races. */
    static Optional<Failure> firstFailedRace(Target target, int races) {
        TraceChecker judge = new TraceChecker(target, Level.ARC, new Coverage());
        return RaceGenerator.shortRaces(target.descriptor(), 1)
                .limit(races)
                .map(ValidTrace::trace)
                .map(race -> judge.judge(race, Depth.QUICK))
                .filter(verdict -> !verdict.equals(new Verdict.Passed()))
                .map(Failure.class::cast)
                .findFirst();
    }
}
