package dev.arccheck.cli;

import dev.arccheck.cli.output.Report;
import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Made-up results, with awkward text wherever a user or a target chooses the words. */
final class Reports {
    static final String MARKUP =
            "</title></script>]]>--><img src=x onerror=\"document.title='run'\"> & {{style}} lib.so.1";
    static final String HOSTILE = MARKUP + "\0\033\uFFFF\nretain z";

    private Reports() {}

    /** A failure at the last step, or for a race in the last thread. */
    static Failure failure(Rule rule, String source) {
        Trace trace = TraceParser.parse(source).numbered();
        Step.Call last = (Step.Call) trace.allSteps().get(trace.allSteps().size() - 1);
        int thread = trace.isConcurrent() ? 2 : 0;
        Exploration exploration = new Exploration(1, List.of(new Exploration.Switch(1, thread, HOSTILE)), null);
        return new Failure(
                trace,
                new Violation(rule, 1, new Breach.WrongResult("fine", HOSTILE)),
                List.of(new Event.Call(thread, last), new Event.Return(thread, HOSTILE)),
                trace.isConcurrent() ? exploration.foundBy(Finder.LINCHECK) : exploration);
    }

    static Report of(Failure... failures) {
        Coverage coverage = new Coverage();
        coverage.tested(Rule.RUN_NO_CRASH);
        Result result = new Result(
                HOSTILE,
                new Descriptor(HOSTILE, Claim.arc(), Set.of(Capability.WEAK)),
                Options.defaults(),
                coverage,
                null,
                Stream.of(failures)
                        .map(failure -> new Cause(failure, List.of(), false))
                        .toList(),
                List.of(failure(Rule.RUN_NO_CRASH, "alloc a")),
                Map.of(),
                List.of(new Search("2 objects", 5, 9, List.of())),
                Set.of(Engine.SEQUENTIAL, Engine.EXHAUSTIVE),
                Map.of(Engine.CONCURRENT, HOSTILE),
                List.of(HOSTILE),
                Duration.ofSeconds(3));
        Baseline.Entry entry = new Baseline.Entry("life.once-00000000", HOSTILE, TraceParser.parse("alloc a"));
        return new Report(result, EntryStatus.in(new Baseline(List.of(entry)), result), failure -> MARKUP);
    }

    static Report of(Descriptor target, List<Cause> causes, List<String> problems) {
        return of(target, causes, problems, Options.defaults(), Engine.DEFAULT);
    }

    static Report of(
            Descriptor target, List<Cause> causes, List<String> problems, Options options, Set<Engine> enginesRun) {
        Coverage coverage = new Coverage();
        coverage.tested(Rule.RUN_NO_CRASH);
        return new Report(
                new Result(
                        target.name(),
                        target,
                        options,
                        coverage,
                        null,
                        causes,
                        List.of(),
                        Map.of(),
                        List.of(),
                        enginesRun,
                        Map.of(),
                        problems,
                        Duration.ofSeconds(3)),
                List.of(),
                Failure::id);
    }
}
